"""Faults that the rules once had, each as one exact replacement in a file, whose path begins at DoorCore.

In the new text, FAULT is true while that fault is switched on. Otherwise it must mean the same as the old text.
"""

from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    story: str
    file: str
    old: str
    new: str


FAULTS = [
    Fault(
        "backing-out",
        "a cat that backs out of the flap and sits at the reader is ignored",
        "Pets/Requests.swift",
        "if antenna == .both { justIn[name] = now }",
        "if antenna == .both || FAULT { justIn[name] = now }",
    ),
    Fault(
        "silent-sensor",
        "a silent outside sensor is still counted on",
        "Pets/WaysIn.swift",
        "if !doorway.sensors.outside.isWorking { return .failed }",
        "if !doorway.sensors.outside.isWorking, !FAULT { return .failed }",
    ),
    Fault(
        "reader-only",
        "a dead reader holds the door open, though the sensor works",
        "Pets/WaysIn.swift",
        "petsThatMayRoam.contains { hasLostItsWaysIn($0) }",
        "(petsThatMayRoam.contains { hasLostItsWaysIn($0) }"
        " || FAULT && rules.outside.isFitted && !readerWorks && petsThatMayRoam.contains { $0?.tag != nil }"
        " && rules.reader.isFitted)",
    ),
    Fault(
        "tags-only",
        "the door stands open for a cat that the sensor would let in",
        "Pets/WaysIn.swift",
        "return !hasTrustedWayIn(member.pet) ||",
        "return !waysIn(of: member.pet).contains { $0.trust == .trusted && !(FAULT && $0.kind == .sensor) } ||",
    ),
    Fault(
        "front-door",
        "cats that leave by the front door cause a false flap fault",
        "Pets/Sensors/FlapHealth.swift",
        "let isEvidence = place == .out || wayOutWasOpen",
        "let isEvidence = place == .out || wayOutWasOpen || FAULT",
    ),
    Fault(
        "frost",
        "a cat whose tag is never read stays locked out in frost",
        "Pets/WaysIn.swift",
        "(isExposed(member) && !ownerKeepsPetsIn)",
        "(isExposed(member) && !ownerKeepsPetsIn && !FAULT)",
    ),
    Fault(
        "no-way-back",
        "a cat with no way back is let out",
        "Pets/WaysOut.swift",
        "petsKnownInside.filter(hasWayBack)",
        "petsKnownInside.filter { hasWayBack($0) || FAULT }",
    ),
    Fault(
        "kitten-first",
        "the door opens when the kitten's read runs out, for a cat that was read beside it",
        "Pets/WaysOut.swift",
        "read >= clearSince ?? read else",
        "FAULT ? !inside.waiting.contains(where: indoor.contains) : read >= clearSince ?? read else",
    ),
    Fault(
        "stopped-catch",
        "a stop opens a one-way catch for the kitten",
        "LatchFit.swift",
        "manual.standing != .unlocked { return .locked }",
        "manual.standing != .unlocked, !FAULT { return .locked }",
    ),
    Fault(
        "restart-loop",
        "each restart begins the light's delay afresh",
        "Weather/Condition.swift",
        "carried = turningFor ?? .zero",
        "carried = FAULT ? .zero : turningFor ?? .zero",
    ),
    Fault(
        "lost-lock",
        "a short unlock ends a long lock",
        "HouseRules/Manual.swift",
        "commanded.removeAll { $0.endsAt <= new.endsAt }",
        "commanded.removeAll { $0.endsAt <= new.endsAt || FAULT }",
    ),
    Fault(
        "silent-release",
        "nobody is told that the release holds the door open",
        "Alerts/Survey.swift",
        "door.isReleased ? Trouble(.released) : nil",
        "door.isReleased && !FAULT ? Trouble(.released) : nil",
    ),
    Fault(
        "good-night",
        "a lock from a guest or from MQTT bars the way home",
        "../DoorProtocol/Access/Sender.swift",
        "if case .manual(.locked, let until) = command {",
        "if case .manual(.locked, let until) = command, !FAULT {",
    ),
    Fault(
        "guest-opens",
        "a guest's word that a cat is out opens the door against an owner's keep-in",
        "Pets/WaysIn.swift",
        "isOutOnlyByHearsay(member) && ownerKeepsPetsIn",
        "isOutOnlyByHearsay(member) && ownerKeepsPetsIn && !FAULT",
    ),
    Fault(
        "guest-undoes",
        "a guest calls a cat home that was seen to leave",
        "Pets/Whereabouts/Household+Hearsay.swift",
        "$0.wasSeenToLeave && !$0.isOutByHearsay",
        "$0.wasSeenToLeave && !$0.isOutByHearsay && !FAULT",
    ),
    Fault(
        "restore-forgets",
        "a restore makes the door forget where its cats are",
        "Door+Events.swift",
        "{ names.contains($0.pet.name) }",
        "{ names.contains($0.pet.name) || FAULT }",
    ),
]
