import CZlib

/// Compression by zlib. Text that is much like the `dictionary` shrinks to little more than its differences.
enum Deflate {
  /// Far more than any door's state, so that a damaged row cannot take all the memory.
  private static let largest: Int = 256 * 1024
  /// A negative window asks for a stream with no header, which would be a good part of a small row.
  private static let window: Int32 = -15
  private static let streamSize: Int32 = Int32(MemoryLayout<z_stream>.size)

  static func pack(_ bytes: [UInt8], like dictionary: [UInt8] = []) throws -> [UInt8] {
    let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
    defer { stream.deallocate() }
    stream.initialize(to: z_stream())
    defer { deflateEnd(stream) }
    guard
      deflateInit2_(stream, Z_BEST_COMPRESSION, Z_DEFLATED, window, 6, Z_DEFAULT_STRATEGY, ZLIB_VERSION, streamSize)
        == Z_OK,
      dictionary.isEmpty || deflateSetDictionary(stream, dictionary, uInt(dictionary.count)) == Z_OK,
      let packed = run(deflate, on: stream, over: bytes, room: Int(deflateBound(stream, uLong(bytes.count))))
    else { throw DatabaseError(description: "there is no memory to compress a checkpoint", isDamage: false) }
    return packed
  }

  /// Nil if the bytes are damaged.
  static func unpack(_ bytes: [UInt8], like dictionary: [UInt8] = []) -> [UInt8]? {
    let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
    defer { stream.deallocate() }
    stream.initialize(to: z_stream())
    defer { inflateEnd(stream) }
    guard inflateInit2_(stream, window, ZLIB_VERSION, streamSize) == Z_OK,
      dictionary.isEmpty || inflateSetDictionary(stream, dictionary, uInt(dictionary.count)) == Z_OK
    else { return nil }
    return run(inflate, on: stream, over: bytes, room: largest)
  }

  private static func run(_ step: (z_streamp?, Int32) -> Int32, on stream: z_streamp, over bytes: [UInt8], room: Int)
    -> [UInt8]?
  {
    var input = bytes
    return input.withUnsafeMutableBufferPointer { input in
      withUnsafeTemporaryAllocation(of: UInt8.self, capacity: room) { output in
        (stream.pointee.next_in, stream.pointee.avail_in) = (input.baseAddress, uInt(input.count))
        (stream.pointee.next_out, stream.pointee.avail_out) = (output.baseAddress, uInt(room))
        return step(stream, Z_FINISH) == Z_STREAM_END ? Array(output.prefix(Int(stream.pointee.total_out))) : nil
      }
    }
  }
}
