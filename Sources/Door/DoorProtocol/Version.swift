public let version: String = "2.0.0"
