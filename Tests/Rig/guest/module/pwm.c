// SPDX-License-Identifier: GPL-2.0
/* The header's PWM chip, with the servos on channels 0 and 1, and the others, which must be left alone. */
#include <linux/pwm.h>
#include <linux/version.h>

#include "rig.h"

#define CHANNELS 4

static int header_apply(struct pwm_chip *chip, struct pwm_device *pwm, const struct pwm_state *state)
{
	if (world.pwm_fails)
		return -EIO;
	record("pwm %u %d %llu %llu", pwm->hwpwm, state->enabled, state->period, state->duty_cycle);
	if (pwm->hwpwm == 0)
		bolt_servo_changed(state->enabled ? state->duty_cycle : 0);
	if (pwm->hwpwm == 1)
		entry_servo_changed(state->enabled ? state->duty_cycle : 0);
	return 0;
}

static int other_apply(struct pwm_chip *chip, struct pwm_device *pwm, const struct pwm_state *state)
{
	record("other_pwm %u", pwm->hwpwm);
	return 0;
}

static int add(struct device *dev, const struct pwm_ops *ops)
{
	struct pwm_chip *chip;

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 9, 0)
	chip = devm_pwmchip_alloc(dev, CHANNELS, 0);
	if (IS_ERR(chip))
		return PTR_ERR(chip);
#else
	chip = devm_kzalloc(dev, sizeof(*chip), GFP_KERNEL);
	if (!chip)
		return -ENOMEM;
	chip->dev = dev;
	chip->npwm = CHANNELS;
#endif
	chip->ops = ops;
	return devm_pwmchip_add(dev, chip);
}

static void stop_pulses(void *unused)
{
	bolt_servo_changed(0);
}

int header_pwm_add(struct device *dev)
{
	static const struct pwm_ops ops = { .apply = header_apply };

	return devm_add_action(dev, stop_pulses, NULL) ?: add(dev, &ops);
}

int other_pwm_add(struct device *dev)
{
	static const struct pwm_ops ops = { .apply = other_apply };

	return add(dev, &ops);
}
