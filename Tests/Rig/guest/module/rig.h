/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The pet door's hardware, emulated below the kernel's own drivers, so that the real
 * PWM sysfs, spidev, w1_therm and GPIO character device code is what runs.
 * harness/hardware.py is the other end; the numbers here and there must agree.
 */
#include <linux/device.h>

#define GPIO_LINES 28
#define RELAY_LINE 16
#define REED_LINE 17
#define ENTRY_REED_LINE 20
#define RELAY_UNDRIVEN (-1)

enum adc_state { ADC_WORKS, ADC_READS_ONES, ADC_READS_ZEROS, ADC_ABSENT };
enum probe_state { PROBE_WORKS, PROBE_UNPLUGGED, PROBE_BAD_CRC, PROBE_POWER_ON, PROBE_ZEROS, PROBE_HANGS };
enum clone { GENUINE, CLONE_SLOW, CLONE_ODD_POWER_ON };
enum drive { DRIVE_SERVO, DRIVE_RELAY_THROWS, DRIVE_RELAY_DRAWS, DRIVE_RELAY_TOGGLES };
enum wire { WIRE_OPEN, WIRE_TO_GROUND, WIRE_TO_SUPPLY };

struct world {
	int light;		/* on ADC channel 0, 0..1023 */
	int adc;		/* enum adc_state */
	int dout_pull_up;	/* 10 kOhm from the ADC's DOUT to 3.3 V */
	int clone;		/* enum clone */
	int sixteenths;		/* of a degree C */
	int probe;		/* enum probe_state */
	int bolt;		/* 0 drawn back .. 100 thrown */
	int jammed;
	int entry_fitted;
	int entry_thrown;
	int drive;		/* enum drive */
	int relay_active_low;
	int pwm_fails;
	int charge;		/* percent */
	int under_voltage;
	int wire[GPIO_LINES];	/* enum wire */
};
extern struct world world;

/* Appends a line to the host's event log, which outlives the guest. */
__printf(1, 2) void record(const char *format, ...);

int adc_add(struct device *dev);
int battery_add(struct device *dev);
int gpio_add(struct device *dev);
int probe_add(struct device *dev);
int supply_add(struct device *dev);
int other_pwm_add(struct device *dev);
int header_pwm_add(struct device *dev);

void bolt_servo_changed(u64 pulse_ns);
void bolt_relay_changed(int level);
void bolt_world_changed(void);
void entry_servo_changed(u64 pulse_ns);
void entry_world_changed(void);
void gpio_world_changed(void);
void probe_world_changed(void);
void supply_world_changed(void);
