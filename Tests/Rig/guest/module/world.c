// SPDX-License-Identifier: GPL-2.0
/*
 * Steering. A script such as "light=300,wire23=1,wait=200,wire23=0" is run at load from the
 * parameter "script", and whenever one is written to /sys/kernel/debug/petdoor_rig.
 * Names: the fields of struct world, wireN, the parts below (1 fits one), wait (ms) and freeze.
 */
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "rig.h"

#define DEBUG_CONSOLE_PORT 0xe9

struct world world;

void record(const char *format, ...)
{
	static DEFINE_SPINLOCK(lock);
	unsigned long flags;
	char line[96];
	va_list args;
	int length;

	spin_lock_irqsave(&lock, flags);
	length = scnprintf(line, sizeof(line), "%llu ", ktime_get_ns());
	va_start(args, format);
	length += vscnprintf(line + length, sizeof(line) - length, format, args);
	va_end(args);
	line[length++] = '\n';
	outsb(DEBUG_CONSOLE_PORT, line, length);
	spin_unlock_irqrestore(&lock, flags);
}

/* Each part is a platform device, as if an overlay had added it. The PWM chips are a Pi 5's. */
static struct part {
	const char *name, *device_name;
	int (*add)(struct device *dev);
	struct platform_device *device;
} parts[] = {
	{ "gpio", "rig-gpio", gpio_add },
	{ "spi", "rig-spi", adc_add },
	{ "w1", "rig-w1", probe_add },
	{ "pwm", "1f00098000.pwm", header_pwm_add },
	{ "fan", "1f0009c000.pwm", other_pwm_add },
	{ "soc_pwm", "107d517a80.pwm", other_pwm_add },
	{ "poe_pwm", "soc:firmware:pwm", other_pwm_add },
	{ "battery", "rig-battery", battery_add },
	{ "supply", "rig-supply", supply_add },
};
static struct platform_device_id part_ids[ARRAY_SIZE(parts) + 1];

static int part_probe(struct platform_device *device)
{
	return parts[platform_get_device_id(device) - part_ids].add(&device->dev);
}

static struct platform_driver driver = {
	.driver.name = "petdoor-rig",
	.id_table = part_ids,
	.probe = part_probe,
};

static int fit(struct part *part, bool fitted)
{
	if (fitted && !part->device) {
		struct platform_device *device =
			platform_device_register_simple(part->device_name, PLATFORM_DEVID_NONE, NULL, 0);

		if (IS_ERR(device))
			return PTR_ERR(device);
		part->device = device;
	} else if (!fitted && part->device) {
		platform_device_unregister(part->device);
		part->device = NULL;
	}
	return 0;
}

#define FIELD(name) { #name, &world.name }
static const struct {
	const char *name;
	int *value;
} fields[] = {
	FIELD(light), FIELD(adc), FIELD(sixteenths), FIELD(probe), FIELD(bolt), FIELD(jammed),
	FIELD(drive), FIELD(relay_active_low), FIELD(pwm_fails), FIELD(charge),
	FIELD(dout_pull_up), FIELD(clone), FIELD(under_voltage), FIELD(entry_fitted), FIELD(entry_thrown),
};

static int set(const char *name, int value)
{
	unsigned int i;

	if (!strcmp(name, "wait")) {
		fsleep(value * USEC_PER_MSEC);
		return 0;
	}
	if (!strcmp(name, "freeze")) {
		/* The guest has one processor, so nothing else ever runs again. */
		local_irq_disable();
		for (;;)
			cpu_relax();
	}
	if (sscanf(name, "wire%u", &i) == 1 && i < GPIO_LINES) {
		if (world.wire[i] != value)
			record("wire %u %d", i, value);
		world.wire[i] = value;
		gpio_world_changed();
		return 0;
	}
	for (i = 0; i < ARRAY_SIZE(parts); i++)
		if (!strcmp(name, parts[i].name))
			return fit(&parts[i], value);
	for (i = 0; i < ARRAY_SIZE(fields); i++)
		if (!strcmp(name, fields[i].name)) {
			*fields[i].value = value;
			if (fields[i].value == &world.bolt)
				record("bolt %d", value);
			bolt_world_changed();
			entry_world_changed();
			probe_world_changed();
			supply_world_changed();
			return 0;
		}
	return -ENOENT;
}

static int run(char *steps)
{
	int value, err = 0;
	char *step;

	while (!err && (step = strsep(&steps, ","))) {
		const char *name = strsep(&step, "=");

		err = step ? kstrtoint(step, 10, &value) ?: set(name, value) : -EINVAL;
	}
	return err;
}

static ssize_t script_write(struct file *file, const char __user *buffer, size_t size, loff_t *offset)
{
	char *steps = memdup_user_nul(buffer, size);
	int err;

	if (IS_ERR(steps))
		return PTR_ERR(steps);
	err = run(steps);
	kfree(steps);
	return err ?: size;
}

static const struct file_operations script_fops = { .owner = THIS_MODULE, .write = script_write };

static char *script;
module_param(script, charp, 0);

/* There is no exit function: the hardware stays until the guest is switched off. */
static int __init rig_init(void)
{
	int i, err;

	for (i = 0; i < ARRAY_SIZE(parts); i++)
		strscpy(part_ids[i].name, parts[i].device_name, sizeof(part_ids[i].name));
	err = platform_driver_register(&driver);
	if (err)
		return err;
	debugfs_create_file("petdoor_rig", 0200, NULL, NULL, &script_fops);
	WARN_ON(run(script));
	return 0;
}

module_init(rig_init);
MODULE_DESCRIPTION("Emulated pet door hardware for tests");
MODULE_LICENSE("GPL");
MODULE_SOFTDEP("pre: w1_therm");
