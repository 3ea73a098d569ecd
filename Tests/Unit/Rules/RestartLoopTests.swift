import DoorCore
import DoorSimulator
import Testing
import Timekeeping

/// Whatever the door waits for, a daemon that keeps restarting must get there too.
struct RestartLoopTests {
  struct Loop {
    let every: Span
    let crashes: Bool

    func run(_ door: inout VirtualDoor, for length: Span) {
      for _ in 0..<length.milliseconds / every.milliseconds {
        door.run(for: every)
        door.restart(afterCrash: crashes)
      }
      door.run(for: .seconds(2))
    }
  }

  static let loops = [
    Loop(every: .seconds(90), crashes: false), Loop(every: .seconds(30), crashes: true),
    Loop(every: .seconds(9), crashes: true),
  ]

  @Test(arguments: loops) func dawnUnlocksAndDuskLocks(loop: Loop) throws {
    var door = try VirtualDoor(light: 40)
    door.apply([.light(900)])
    loop.run(&door, for: .minutes(5))
    #expect(door.latch == .unlocked)
    door.apply([.light(40)])
    loop.run(&door, for: .minutes(3))
    #expect(door.latch == .locked)
  }

  @Test(arguments: loops, [-5.0, 40]) func frostAndHeatEnd(loop: Loop, celsius: Double) throws {
    var door = try VirtualDoor(celsius: celsius)
    door.apply([.temperature(15)])
    loop.run(&door, for: .minutes(3))
    #expect(door.reason == .clear)
  }

  @Test(arguments: loops) func aDeadLightSensorStopsLocking(loop: Loop) throws {
    var door = try VirtualDoor(light: 40)
    door.apply([.light(nil)])
    loop.run(&door, for: .minutes(3))
    #expect(door.reason == .clear)
  }

  @Test(arguments: loops) func aCurfewWithNoClockEnds(loop: Loop) throws {
    var door = try VirtualDoor("[curfew]\nwindow = 11:00 to 13:00")
    door.halt(byCrash: false)
    door.setClock(to: door.now.wall, isTrusted: false)
    door.start()
    #expect(door.reason == .curfew)
    loop.run(&door, for: .minutes(11))
    #expect(door.reason == .clear)
  }

  @Test(arguments: loops) func aRequestToComeInEnds(loop: Loop) throws {
    var door = try VirtualDoor(withOutside, light: 40)
    for _ in 0..<3 { door.visit(then: .minutes(1)) }
    #expect(door.reason == .letIn)
    loop.run(&door, for: .minutes(11))
    #expect(door.reason == .dark)
  }

  @Test(arguments: loops) func aDeadReaderIsFoundOut(loop: Loop) throws {
    var door = try VirtualDoor(withMia + "[rfid]\nmax_silence = 1h")
    loop.run(&door, for: .minutes(125))
    #expect(door.door.symptoms[.reader] == .readerSilent)
  }

  @Test(arguments: loops) func aPetInTheFrostIsWaitedFor(loop: Loop) throws {
    var door = try VirtualDoor(withFlap + withMia, celsius: -10)
    door.tell(.correction(pet: "Mia", .out))
    loop.run(&door, for: .minutes(245))
    #expect(door.reason == .petOutside)
  }

  @Test func aRestartDoesNotRenewOneRequestByAnother() throws {
    var door = try VirtualDoor(withMia + withOutside, light: 40)
    door.visit(then: .seconds(15))
    door.live(.seconds(1), .tag(miaTag))
    door.restart()
    door.run(for: .seconds(14))
    #expect(door.reason == .dark)
  }

  @Test(arguments: [true, false]) func aRestartDoesNotForgetAKittenAtTheInsideReader(crashes: Bool) throws {
    var door = try VirtualDoor(withMia + withKitten + withInsideReader)
    door.live(.seconds(4), .tagInside(kitTag))
    door.restart(afterCrash: crashes)
    door.live(.seconds(11), .tagInside(miaTag))
    #expect(door.moves.isEmpty)
    door.apply([.tagInside(miaTag)])
    #expect(door.reason == .letOut)
  }

  @Test func headlightsCostNoWriteAndCarryNothingOverARestart() throws {
    var door = try VirtualDoor(light: 40)
    let before = door.door.memory(at: door.now, isExact: false)
    door.live(.seconds(110), .light(900))
    #expect(door.door.memory(at: door.now, isExact: false) == before)
    door.halt(byCrash: false)
    door.apply([.light(40)])
    door.start()
    door.live(.seconds(110), .light(900))
    #expect(door.moves.isEmpty)
  }
}
