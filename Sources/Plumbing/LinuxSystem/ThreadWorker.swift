import CLinux
import Glibc
import Synchronization
import Timekeeping

/// One thread that sleeps until it has a job. Its owner bounds how many jobs may wait.
final class ThreadWorker: Worker {
  private final class Mailbox: Sendable {
    let name: String
    /// Nil ends the thread.
    let jobs: Mutex<[(@Sendable () -> Void)?]> = Mutex([])
    let posted: Descriptor = Descriptor(owning: eventfd(0, Int32(EFD_CLOEXEC)), name: "a worker")
    let finished: Descriptor = Descriptor(owning: eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK)), name: "a worker")

    init(name: String) { self.name = name }

    func post(_ job: (@Sendable () -> Void)?) {
      jobs.withLock { $0.append(job) }
      eventfd_write(posted.number, 1)
    }

    func serve() {
      pd_name_thread(name)
      while (try? posted.read(upTo: 8)) != nil {
        let batch = jobs.withLock { waiting in
          defer { waiting = [] }
          return waiting
        }
        for next in batch {
          guard let job = next else { return }
          job()
          eventfd_write(finished.number, 1)
        }
      }
    }
  }

  private final class Outcome<Value: Sendable>: Sendable {
    let value: Mutex<Value?> = Mutex(nil)
  }

  private let mailbox: Mailbox
  private var completions: [() -> Void] = []
  private var watch: Watch?

  init(on loop: EventLoop, name: String) {
    mailbox = Mailbox(name: name)
    watch = try? Watch(mailbox.finished, on: loop) { [weak self] _ in self?.collect() }
    var thread = pthread_t()
    var everything = sigset_t()
    var before = sigset_t()
    // Signals belong to the loop, and one would also spoil a 1-Wire read.
    sigfillset(&everything)
    pthread_sigmask(SIG_BLOCK, &everything, &before)
    let result = pthread_create(
      &thread, nil,
      { pointer in
        if let pointer { Unmanaged<Mailbox>.fromOpaque(pointer).takeRetainedValue().serve() }
        return nil
      }, Unmanaged.passRetained(mailbox).toOpaque())
    pthread_sigmask(SIG_SETMASK, &before, nil)
    precondition(result == 0 && watch != nil, "no resources for the \(name) thread")
    pthread_detach(thread)
  }

  deinit { mailbox.post(nil) }

  func run<Value: Sendable>(_ job: @escaping @Sendable () -> Value, then finish: @escaping (Value) -> Void) {
    let result = Outcome<Value>()
    completions.append { result.value.withLock { $0 }.map(finish) }
    mailbox.post {
      let value = job()
      result.value.withLock { $0 = value }
    }
  }

  private func collect() {
    var count: eventfd_t = 0
    guard eventfd_read(mailbox.finished.number, &count) == 0 else { return }
    for _ in 0..<count { completions.removeFirst()() }
  }
}
