import DoorClient
import DoorConfig
import DoorCore
import DoorDevices
import DoorProtocol
import DoorText
import LinuxSystem
import PlainText
import Timekeeping

/// All of `doctor`'s checks, in the order in which their faults should be mended.
struct Examination {
  private(set) var findings: [Finding]
  /// Nil while the config is bad: overlays chosen from the defaults could take pins that are in use.
  private(set) var repairs: [Repair]?
  /// Nil if the file is bad.
  private let settings: Settings?
  private let boot: BootChecks?
  private let bluez: BlueZConfig = .installed
  private let socket: String

  init(configPath: String?, socket: String) throws {
    let service = ServiceChecks(socket: socket)
    let config = ConfigCheck(status: service.status).examine(fileAt: configPath)
    let settings = config.settings ?? Settings()
    let loop = try EventLoop()
    let board = KernelBoard(loop: loop)
    let isSimulated = service.status?.service.simulated == true
    let usesHeaderPins = ChipSearch.isHeaderGPIO(settings.wiring.gpioChip, on: board)
    boot = isSimulated ? nil : BootChecks(settings: settings, usesHeaderPins: usesHeaderPins)
    self.settings = config.settings
    self.socket = socket

    findings = [service.daemon] + config.findings
    if let advice = config.settings?.safetyAdvice { findings.append(Self.finding(for: advice)) }
    let mistakes = [settings.mqtt.portInHost].compactMap { $0 } + settings.misreadings(in: .system, at: .now)
    findings += mistakes.map { .warning("config", $0, cure: Finding.Cure()) }
    findings += PetChecks(rules: settings.rules, status: service.status).findings
    // Before the probe is read: a thread that hangs in the kernel would hold up the change of user.
    let permissions = isSimulated ? nil : PermissionCheck(settings: settings, board: board).finding
    if let boot, let permissions { findings += [StorageCheck(tree: boot.tree).finding] + boot.findings + [permissions] }

    var survey =
      service.status.map(DeviceSurvey.init)
      ?? (service.isAbsent ? DeviceSurvey(trying: settings, on: board, loop: loop) : nil)
    if !isSimulated { survey?.readSensors(settings, on: board, loop: loop) }
    if let survey {
      findings += DeviceChecks(settings: settings, survey: survey, boot: boot, permissions: permissions?.level).findings
    } else {
      findings.append(.skipped("devices", until: "petdoord answers"))
    }

    let bluetooth =
      settings.bluetooth.isEnabled
      ? BluetoothChecks(settings: settings.bluetooth, status: service.status, boot: boot, bluez: bluez) : nil
    findings += bluetooth?.findings ?? []
    findings += [ReachChecks.alerts(service.status?.alerts), ReachChecks.web(settings.web)].compactMap { $0 }
    findings += [SystemChecks.clock(hasCurfew: !settings.rules.curfew.windows.isEmpty), SystemChecks.journal]
    let isInstalled = (configPath ?? service.status?.service.config ?? ConfigFile.defaultPath) == ConfigFile.defaultPath
    let secrets = isInstalled && !isSimulated ? SecretChecks() : nil
    findings += secrets?.findings ?? []
    let health = isSimulated ? nil : HealthChecks(tree: SystemTree())
    findings += health?.findings ?? []
    // The boot files come last, so that the last word is to reboot.
    guard config.settings != nil else { return }
    repairs = [secrets?.repairs, health?.repairs, bluetooth?.repairs, boot?.repairs].flatMap { $0 ?? [] }
  }

  var bugReport: BugReport {
    let tree = SystemTree()
    let system = tree.bytes(of: "/etc/os-release")?.textLines.first { $0.hasPrefix("PRETTY_NAME=") }
    let events = ask("history --since 7d --json")?.compactMap { try? JSON.decode(EventReport.self, from: $0) }
    let pets = (settings?.rules.pets).map { "\($0.count), \($0.count { $0.tag != nil }) with a tag" }
    return BugReport(
      facts: [
        ("petdoord", version), ("Model", tree.model), ("System", system?.dropFirst("PRETTY_NAME=".count).unquoted),
        ("Kernel", Machine.kernel), ("BlueZ", bluez.version),
        ("Pets", pets), ("Config", settings == nil ? "bad, so the checks assume the defaults" : "good"),
      ], bootLines: boot?.config.deviceLines ?? [], settings: changedSettings, findings: findings, events: events,
      now: .now)
  }

  /// The file's, with what the owner has `set` on top. Beside a bad file, those that the daemon runs on.
  private var changedSettings: [(key: String, value: String)] {
    let overrides = ask("get")?.filter { $0.hasSuffix(" (set)") || (settings == nil && $0.hasSuffix(" (file)")) } ?? []
    return Key.all.compactMap { key in
      let lead = "\(key.name) = "
      if let line = overrides.first(where: { $0.hasPrefix(lead) }) {
        return (key.name, String(line.dropFirst(lead.count)))
      }
      guard let settings else { return nil }
      return key.show(settings) == key.show(Settings()) ? nil : (key.name, key.show(settings))
    }
  }

  private func ask(_ command: String) -> [String]? { try? ControlClient(path: socket).expect(command) }

  static func finding(for advice: SafetyAdvice) -> Finding {
    let cure = advice.addition.map { "To make it safer, \($0). See /usr/share/doc/petdoord/guide/safety.md" }
    return Finding(
      level: advice.isSerious ? .warning : .good, subject: "safety", text: advice.risk, cure: Finding.Cure(advice: cure)
    )
  }
}
