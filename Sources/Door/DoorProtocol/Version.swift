public let version: String = "1.0.0"
