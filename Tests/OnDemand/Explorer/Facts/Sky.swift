import Timekeeping

/// The weather, and how long the door has had to notice it.
struct Sky {
  private var isDark: Bool = false
  private var celsius: Int = 20
  private var lightFor: Count = Count()
  private var mildFor: Count = Count()

  var isFrostOrHeat: Bool { celsius < 2 || celsius > 33 }
  var mayCountAsHarsh: Bool { mildFor.least < .seconds(90) }
  /// The delays are two minutes and one, and an idle door reads its sensors only now and then.
  var hasLongBeenFine: Bool { lightFor.least >= .seconds(135) && !mayCountAsHarsh }

  mutating func advance(by lapse: Lapse) {
    lightFor.add(lapse, unbrokenWhile: !isDark)
    mildFor.add(lapse, unbrokenWhile: !isFrostOrHeat)
  }

  mutating func note(_ step: Step) {
    if case .light(let isDark) = step { self.isDark = isDark }
    if case .temperature(let celsius) = step { self.celsius = celsius }
  }
}
