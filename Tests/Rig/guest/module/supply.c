// SPDX-License-Identifier: GPL-2.0
/* The Pi's under-voltage alarm, with the name and the notification that raspberrypi-hwmon gives it. */
#include <linux/hwmon.h>

#include "rig.h"

static struct device *monitor;
static int shown;

static umode_t is_visible(const void *data, enum hwmon_sensor_types type, u32 attribute, int channel)
{
	return 0444;
}

static int read_alarm(struct device *dev, enum hwmon_sensor_types type, u32 attribute, int channel, long *value)
{
	*value = world.under_voltage;
	return 0;
}

static const struct hwmon_channel_info *channels[] = { HWMON_CHANNEL_INFO(in, HWMON_I_LCRIT_ALARM), NULL };
static const struct hwmon_ops operations = { .is_visible = is_visible, .read = read_alarm };
static const struct hwmon_chip_info chip = { .ops = &operations, .info = channels };

static void forget(void *unused)
{
	monitor = NULL;
}

void supply_world_changed(void)
{
	if (monitor && shown != world.under_voltage)
		hwmon_notify_event(monitor, hwmon_in, hwmon_in_lcrit_alarm, 0);
	shown = world.under_voltage;
}

int supply_add(struct device *dev)
{
	struct device *added = devm_hwmon_device_register_with_info(dev, "rpi_volt", NULL, &chip, NULL);

	if (IS_ERR(added))
		return PTR_ERR(added);
	monitor = added;
	return devm_add_action_or_reset(dev, forget, NULL);
}
