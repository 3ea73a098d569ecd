import DoorCore
import DoorProtocol
import LinuxSystem
import PlainText

/// The daemon's files in a restore; `Archive` has the plan. Every method blocks on the disk.
public struct PendingRestore: Sendable {
  public enum Verdict: Sendable {
    case nothingToDo
    /// `petdoorctl` may yet go either way.
    case undecided
    /// `watched` are the pets whose whereabouts the door was following before.
    case decided(StoredState, watched: [PetIdentity])
  }

  private let files: Archive

  public init(_ files: Archive) { self.files = files }

  /// Does all that can fail, or needs room on the disk.
  public func prepare(watched: [PetIdentity]) throws {
    try HistoryDatabase.prepareReplacement(files.history, tracked: try state().door.pets.map(\.identity))
    try Files.replace(files.note, with: Array(JSON.text(watched).utf8))
  }

  public func clearAway() {
    for path in files.handOver { Files.remove(path) }
    try? Files.syncDirectory(of: files.state)
  }

  /// Clears away a restore that was given up.
  func verdict() throws -> Verdict {
    guard Files.exists(files.note) else { return .nothingToDo }
    // The lock is tried first. Once that is free, the draft's fate cannot change.
    let isHeld = try Files.exists(files.state) && !Descriptor(opening: files.state).lock()
    let config = Files.resolve(files.config) ?? files.config
    guard Files.exists(files.state), !Files.exists(Archive.draft(of: config)) else {
      if !isHeld { clearAway() }
      return isHeld ? .undecided : .nothingToDo
    }
    try? Files.syncDirectory(of: config)
    let note = String(decoding: try Files.read(files.note, limit: StateDirectory.sizeLimit), as: UTF8.self)
    return .decided(try state(), watched: try JSON.decode([PetIdentity].self, from: note))
  }

  /// The database must be closed. This does nothing if it has been done before.
  func moveHistory(to path: String) throws {
    guard Files.exists(files.history) else { return }
    for suffix in ["-wal", "-shm"] { Files.remove(path + suffix) }
    try Files.rename(files.history, over: path)
    try? Files.syncDirectory(of: path)
  }

  private func state() throws -> StoredState {
    do {
      return try StateDirectory.decode(Files.read(files.state, limit: StateDirectory.sizeLimit))
    } catch {
      throw InputError("its state cannot be used: \(error)")
    }
  }
}
