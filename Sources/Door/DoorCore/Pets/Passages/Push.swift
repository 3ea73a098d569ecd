/// A movement of the flap, whether or not anyone passed.
struct Push {
  let swing: Swing
  /// It was no more than the wind can do, or a pet at a locked flap.
  let isSlight: Bool
  /// A reader has just seen a tag that the door does not know.
  let isByStranger: Bool
}
