import Glibc

/// Listens to a serial port at 9600 baud, 8N1. Dropping it closes the port.
public final class SerialInput {
  private var watch: Watch?

  public init(path: String, on loop: EventLoop, receive: @escaping (Result<[UInt8], any Error>) -> Void) throws {
    let port = try Descriptor(opening: path, flags: O_RDONLY | O_NONBLOCK)
    var settings = termios()
    try attempt("set up", path) { tcgetattr(port.number, &settings) }
    cfmakeraw(&settings)
    cfsetspeed(&settings, speed_t(B9600))
    settings.c_cflag = settings.c_cflag & ~tcflag_t(CSTOPB) | tcflag_t(CLOCAL | CREAD)
    try attempt("set up", path) { tcsetattr(port.number, TCSANOW, &settings) }
    // A tag that was read before now is no pet at the door.
    tcflush(port.number, TCIFLUSH)
    watch = try Watch(port, on: loop) { [weak self] _ in
      do {
        let bytes = try port.read(upTo: 256)
        guard !bytes.isEmpty else { throw SystemError("read", path, code: ENODEV) }
        receive(.success(bytes))
      } catch {
        if (error as? SystemError)?.wouldBlock == true { return }
        self?.watch = nil
        receive(.failure(error))
      }
    }
  }
}
