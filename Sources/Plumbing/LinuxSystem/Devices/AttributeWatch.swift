import Glibc

/// Calls back when the kernel announces a change of a file in sysfs. Dropping it ends that.
public final class AttributeWatch {
  private let watch: Watch

  public init(path: String, on loop: EventLoop, onChange: @escaping () -> Void) throws {
    let file = try Descriptor(opening: path)
    _ = try file.read(upTo: 64)
    watch = try Watch(file, on: loop) { _ in
      // The kernel goes on announcing a change until the file has been read again from its start.
      lseek(file.number, 0, SEEK_SET)
      _ = try? file.read(upTo: 64)
      onChange()
    }
    watch.want(.changed)
  }
}
