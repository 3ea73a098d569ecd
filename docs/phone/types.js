// The shapes of what the door sends, as docs/reference/api.md has them. Times are ISO 8601, and temperatures °C.
"use strict";

/**
 * @typedef {"locked" | "unlocked" | "moving" | "jammed"} LatchState
 * @typedef {"locked" | "unlocked"} LatchPosition
 * @typedef {"C" | "F"} Unit
 * @typedef {"release" | "manual" | "away" | "let-in" | "let-out" | "keep-in" | "indoor-pet" | "pet-outside" | "curfew"
 *   | "cold" | "hot" | "dark" | "sensor" | "selective" | "clear"} Reason
 * @typedef {{until: string | null}} Order
 */

/**
 * @typedef {object} WayIn
 * @property {"free" | "tag" | "sensor"} way
 * @property {boolean} trusted
 * @property {"trusted" | "unproven" | "failed" | "jammed" | "missed-lately" | "missed-often" | "locked"} state
 * @property {number} announced
 * @property {number} entries
 */

/**
 * @typedef {object} Pet
 * @property {string} name
 * @property {boolean} named False for the placeholder of a pet that has only been counted.
 * @property {"home" | "out" | null} where
 * @property {string} since
 * @property {boolean} certain
 * @property {string} [curfew]
 * @property {boolean} has_tag
 * @property {boolean} waited_for
 * @property {{by: "order" | "curfew", until: string | null} | null} kept_in
 * @property {WayIn[]} ways_in
 */

/**
 * @typedef {object} Parts
 * @property {"both" | "exit"} blocks
 * @property {boolean} light
 * @property {boolean} temperature
 * @property {boolean} flap
 * @property {boolean} reader
 * @property {boolean} inside_reader
 * @property {boolean} outside
 * @property {boolean} selective
 */

/**
 * @typedef {object} Status
 * @property {LatchState} latch
 * @property {LatchPosition} wanted
 * @property {"auto" | LatchPosition} mode
 * @property {Reason} reason
 * @property {string} since
 * @property {string | null} until
 * @property {"auto" | "locked" | "unlocked" | null} next_mode
 * @property {Order | null} keep_in
 * @property {Order | null} away
 * @property {{latch: LatchState, wanted: LatchPosition, reason: Reason}} [entry]
 * @property {number | null} light
 * @property {number | null} temperature
 * @property {Unit} unit
 * @property {Parts} parts
 * @property {{dark: boolean, cold: boolean, hot: boolean}} conditions
 * @property {{window: string | null, active: boolean, changes_at: string | null, has_place: boolean}} curfew
 * @property {{low: number, high: number, dark_below: number, light_above: number}} thresholds
 * @property {Pet[]} pets
 * @property {string | null} at_door
 * @property {{tag: string, at: string}[]} unknown_tags
 * @property {string[]} faults
 * @property {{alert: string, priority: number, fault?: string, pet?: string}[]} open_alerts
 * @property {{via: string[], problem: string | null}} alerts
 * @property {"anyone" | "paired" | "off"} access
 * @property {boolean} paused
 * @property {{version: string}} service
 */

/**
 * @typedef {object} Me
 * @property {"owner" | "guest" | "stranger"} role
 * @property {string | null} name
 * @property {string | null} until
 * @property {string[]} verbs
 * @property {string[]} [refused] Orders that this phone may not give just now, such as `keep-in off`.
 * @property {string[]} [cannot_call_home]
 */

/**
 * @typedef {object} DoorEvent
 * @property {string} time
 * @property {string} kind
 * @property {LatchPosition} [wanted]
 * @property {Reason} [reason]
 * @property {string} [fault]
 * @property {string} [alert]
 * @property {string} [pet]
 * @property {"home" | "out"} [where]
 */

/**
 * @typedef {{trips: number, outside_seconds: number, doubt_seconds: number, away_seconds: number,
 *   watched_seconds: number}} Totals
 * @typedef {Totals & {date: string}} DatedTotals
 * @typedef {{measure: "trips" | "outside_seconds", lately: number, usually: number}} HabitChange
 * @typedef {{from: string, to: string, doubt: boolean}} Outing
 * @typedef {{name: string, total: Totals, usual: Totals | null, changes: HabitChange[], days: DatedTotals[],
 *   months: DatedTotals[], outings: Outing[]}} PetStats
 * @typedef {{from: string, to: string, pets: PetStats[], locked_seconds: Record<string, number>}} Stats
 * @typedef {{time: string, seconds: number, light: number | null, temperature: number | null, locked: boolean}} Mean
 * @typedef {{id: string, name: string | null, kind: "paired" | "invited", guest: boolean, until: string | null}} Phone
 */

/**
 * @typedef {"none" | "uninvited" | "connecting" | "connected" | "unreachable" | "turned-away" | "paused"} LinkState
 * @typedef {Conversation | WebConversation} AnyConversation
 */
