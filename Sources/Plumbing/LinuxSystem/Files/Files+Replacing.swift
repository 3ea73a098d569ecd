import CLinux
import Glibc

/// After a power cut, a file that was being replaced is whole, old or new. It keeps its owner and mode.
extension Files {
  public static func replace(_ link: String, with bytes: [UInt8], mode newMode: mode_t = 0o640) throws {
    let path = resolve(link) ?? link
    try write(path, through: path + ".new", flags: O_TRUNC | O_NOFOLLOW) { file in
      if !copyRights(of: path, to: file) { fchmod(file.number, newMode) }
      try file.write(bytes)
    }
  }

  /// Unlike `replace`, it makes a file that only this user can read, whatever was there, and follows no link.
  public static func createPrivately(_ path: String, fill: (Descriptor) throws -> Void) throws {
    try write(path, through: unusedName(path + ".part"), flags: O_EXCL, fill: fill)
  }

  private static func write(_ path: String, through draft: String, flags: Int32, fill: (Descriptor) throws -> Void)
    throws
  {
    do {
      let file = try Descriptor(opening: draft, flags: O_WRONLY | O_CREAT | flags, mode: 0o600)
      try fill(file)
      try file.sync()
      try rename(draft, over: path)
    } catch {
      unlink(draft)
      throw error
    }
    try syncDirectory(of: path)
  }

  /// Makes sure that a power cut cannot undo the file's creation, renaming or removal.
  public static func syncDirectory(of path: String) throws {
    try Descriptor(opening: directory(of: path), flags: O_DIRECTORY).sync()
  }

  public static func rename(_ path: String, over destination: String) throws {
    try attempt("replace", destination) { Glibc.rename(path, destination) }
  }

  /// For a file that changes often: it changes places with a spare, which is overwritten the next time.
  /// While the size stays the same, that needs no free space, and a third of the disk writes of `replace`.
  public static func exchange(_ link: String, for bytes: [UInt8]) throws {
    let path = resolve(link) ?? link
    let spare = path + ".new"
    var old = stat()
    // A restored or linked backup is not ours to overwrite.
    if lstat(spare, &old) == 0,
      old.st_nlink > 1 || old.st_mode & S_IFMT == S_IFLNK || old.st_size > bytes.count || !isWritable(spare)
    {
      unlink(spare)
    }
    let file = try Descriptor(opening: spare, flags: O_WRONLY | O_CREAT | O_NOFOLLOW)
    copyRights(of: path, to: file)
    try file.write(bytes)
    try file.syncContents()
    // There may be nothing to exchange it with yet, and not every file system can.
    if pd_exchange_files(spare, path) < 0 { try rename(spare, over: path) }
    try syncDirectory(of: path)
  }

  /// Returns whether there is such a file. The boot partition has neither owners nor modes, so failing to set
  /// them is no error.
  @discardableResult
  public static func copyRights(of path: String, to file: Descriptor) -> Bool {
    var wanted = stat()
    var present = stat()
    guard stat(path, &wanted) == 0, fstat(file.number, &present) == 0 else { return false }
    if (wanted.st_uid, wanted.st_gid) != (present.st_uid, present.st_gid) {
      _ = fchown(file.number, wanted.st_uid, wanted.st_gid)
    }
    if wanted.st_mode != present.st_mode { fchmod(file.number, wanted.st_mode & 0o777) }
    return true
  }
}
