import PlainText

/// What a key takes, for the sample file and the manual.
public enum AcceptedValues {
  case words([String])
  /// Such as "0 to 1023".
  case range(String)
}

/// How one kind of value is read from text and written back.
struct ValueFormat<Value> {
  let parse: (String) throws -> Value
  let show: (Value) -> String
  var accepted: AcceptedValues?
  /// For a value that several lines can add to.
  var join: ((Value, Value) -> Value)?

  /// Adds a word, `auto` or `none`, that stands for nil.
  func or(_ word: String) -> ValueFormat<Value?> {
    ValueFormat<Value?>(
      parse: { text in
        do {
          return text.folded == word ? nil : try parse(text)
        } catch let mistake as InputError {
          throw InputError("\(mistake), or \(word)")
        }
      }, show: { $0.map(show) ?? word }, accepted: accepted)
  }
}
