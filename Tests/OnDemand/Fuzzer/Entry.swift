import LinuxSystem

private let target = FuzzTarget(rawValue: Process.variable("FUZZ_TARGET") ?? "")!

@_cdecl("LLVMFuzzerInitialize")
public func plantSeeds() -> Int32 {
  for (index, seed) in target.seeds.enumerated() {
    try! Files.replace(Process.variable("FUZZ_CORPUS")! + "/seed\(index)", with: seed)
  }
  return 0
}

@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafeRawPointer?, _ count: Int) -> Int32 {
  target.run(Array(UnsafeRawBufferPointer(start: start, count: count)))
  return 0
}
