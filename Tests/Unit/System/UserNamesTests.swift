import LinuxSystem
import Testing

struct UserNamesTests {
  @Test func aStalledCardHoldsUpNeitherTheLoopNorRoot() throws {
    let scratch = try Scratch()
    let time = VirtualScheduler()
    let users = UserNames(path: scratch.path + "/passwd", scheduler: time)
    var names: [String?] = []
    for uid: UInt32 in [1000, 7, 0] { users.name(of: uid) { names.append(try? $0.get()) } }
    #expect(names == ["root"])
    try Files.replace(scratch.path + "/passwd", with: Array("bin:x:2:1000::/:\nann:x:1000:1000::/:\n".utf8))
    time.run(for: .zero)
    #expect(names == ["root", "ann", "uid 7"])
  }

  @Test func aFileThatCannotBeReadIdentifiesNobody() throws {
    let scratch = try Scratch()
    let time = VirtualScheduler()
    var names: [String?] = []
    UserNames(path: scratch.path, scheduler: time).name(of: 1000) { names.append(try? $0.get()) }
    time.run(for: .zero)
    #expect(names == [nil])
  }
}
