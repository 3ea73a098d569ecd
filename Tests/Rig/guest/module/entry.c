// SPDX-License-Identifier: GPL-2.0
/* A second catch on the other PWM channel. Its reed switch is wired only while it is fitted. */
#include <linux/workqueue.h>

#include "rig.h"

#define MIDDLE_PULSE_NS 1800000
#define TRAVEL_MS 200

static u64 pulse_ns;

void entry_world_changed(void)
{
	if (!world.entry_fitted)
		return;
	world.wire[ENTRY_REED_LINE] = world.entry_thrown ? WIRE_OPEN : WIRE_TO_SUPPLY;
	gpio_world_changed();
}

static void arrive(struct work_struct *work)
{
	int thrown = pulse_ns > MIDDLE_PULSE_NS;

	if (!pulse_ns || !world.entry_fitted || thrown == world.entry_thrown)
		return;
	world.entry_thrown = thrown;
	record("entry %d", thrown);
	entry_world_changed();
}

static DECLARE_DELAYED_WORK(travel, arrive);

void entry_servo_changed(u64 ns)
{
	pulse_ns = ns;
	schedule_delayed_work(&travel, msecs_to_jiffies(TRAVEL_MS));
}
