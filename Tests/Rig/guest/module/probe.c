// SPDX-License-Identifier: GPL-2.0
/* A DS18B20 on 1-Wire, time slot by time slot. */
#include <linux/jiffies.h>
#include <linux/w1.h>
#include <linux/wait.h>

#include "rig.h"

enum ds_state { DS_IDLE, DS_ROM_COMMAND, DS_SEARCH, DS_MATCH, DS_FUNCTION, DS_SEND, DS_RECEIVE };

static DECLARE_WAIT_QUEUE_HEAD(ds_hang);
static u8 ds_rom[8] = { 0x28, 0x01, 0xd0, 0x0d, 0x00, 0x00, 0x00 };
/* The power-on scratchpad reads 85 degrees C until the first conversion. */
static u8 ds_scratchpad[9] = { 0x50, 0x05, 0x4b, 0x46, 0x7f, 0xff, 0x0c, 0x10 };
static struct {
	enum ds_state state;
	unsigned int bit, send_bits;
	const u8 *send;
	u8 byte;
} ds;

/* A slow clone takes this long at any resolution, and until then gives its last result. */
#define SLOW_CLONE_MS 500
static struct {
	bool is_fitted, is_converting;
	unsigned long done_at;
} slow;

static u8 bit_of(const u8 *bytes, unsigned int n)
{
	return bytes[n / 8] >> (n % 8) & 1;
}

static void ds_enter(enum ds_state state)
{
	ds.state = state;
	ds.bit = 0;
}

static void ds_send(const u8 *bytes, unsigned int length)
{
	ds.send = bytes;
	ds.send_bits = length * 8;
	ds_enter(DS_SEND);
}

static void ds_rom_command(u8 command)
{
	if (command == W1_SEARCH)
		ds_enter(DS_SEARCH);
	else if (command == W1_MATCH_ROM)
		ds_enter(DS_MATCH);
	else if (command == W1_SKIP_ROM)
		ds_enter(DS_FUNCTION);
	else if (command == W1_READ_ROM)
		ds_send(ds_rom, sizeof(ds_rom));
	else
		ds_enter(DS_IDLE);
}

static void ds_store(int value)
{
	ds_scratchpad[0] = value;
	ds_scratchpad[1] = value >> 8;
	ds_scratchpad[6] = 0x10 - (value & 0x0f);
}

static void ds_finish_conversion(void)
{
	bool browned_out = world.probe == PROBE_POWER_ON;

	slow.is_converting = false;
	ds_store(browned_out ? 85 * 16 : world.sixteenths);
	if (browned_out && world.clone != CLONE_ODD_POWER_ON)
		ds_scratchpad[6] = 0x0c;
}

static void ds_function(u8 command)
{
	if (slow.is_converting && time_after_eq(jiffies, slow.done_at))
		ds_finish_conversion();
	/* An idle bus reads as ones: "conversion done" and "externally powered". */
	ds_enter(DS_IDLE);
	if (command == W1_CONVERT_TEMP && slow.is_fitted) {
		slow.is_converting = true;
		slow.done_at = jiffies + msecs_to_jiffies(SLOW_CLONE_MS);
	} else if (command == W1_CONVERT_TEMP) {
		ds_finish_conversion();
	} else if (command == W1_READ_SCRATCHPAD) {
		ds_scratchpad[8] = w1_calc_crc8(ds_scratchpad, 8) ^ (world.probe == PROBE_BAD_CRC);
		ds_send(ds_scratchpad, sizeof(ds_scratchpad));
	} else if (command == 0x4e) { /* Write Scratchpad: TH, TL, configuration */
		ds_enter(DS_RECEIVE);
	}
}

static u8 ds_reset(void *unused)
{
	/* No signal ends this wait, not even SIGKILL. */
	wait_event_idle(ds_hang, world.probe != PROBE_HANGS);
	ds_enter(world.probe == PROBE_UNPLUGGED ? DS_IDLE : DS_ROM_COMMAND);
	return world.probe == PROBE_UNPLUGGED;
}

void probe_world_changed(void)
{
	/* It starts at 25 degrees C. */
	if (world.clone == CLONE_SLOW && !slow.is_fitted)
		ds_store(25 * 16);
	slow.is_fitted = world.clone == CLONE_SLOW;
	wake_up_all(&ds_hang);
}

/* One time slot. The bus is a wired AND of the master's bit and the sensor's. */
static u8 ds_touch_bit(void *unused, u8 master)
{
	unsigned int n = ds.bit++;

	if (world.probe == PROBE_ZEROS)
		return 0;
	ds.byte = ds.byte >> 1 | master << 7;
	switch (ds.state) {
	case DS_ROM_COMMAND:
		if (n == 7)
			ds_rom_command(ds.byte);
		break;
	case DS_SEARCH:
		if (n % 3 < 2)
			return master & (bit_of(ds_rom, n / 3) ^ n % 3);
		if (master != bit_of(ds_rom, n / 3) || n / 3 == 63)
			ds_enter(DS_IDLE);
		break;
	case DS_MATCH:
		if (master != bit_of(ds_rom, n))
			ds_enter(DS_IDLE);
		else if (n == 63)
			ds_enter(DS_FUNCTION);
		break;
	case DS_FUNCTION:
		if (n == 7)
			ds_function(ds.byte);
		break;
	case DS_SEND:
		if (n < ds.send_bits)
			return master & bit_of(ds.send, n);
		break;
	case DS_RECEIVE:
		if (n % 8 == 7 && n < 24)
			ds_scratchpad[2 + n / 8] = ds.byte;
		break;
	case DS_IDLE:
		break;
	}
	return master;
}

static struct w1_bus_master rig_w1 = { .reset_bus = ds_reset, .touch_bit = ds_touch_bit };

static void rig_w1_remove(void *master)
{
	w1_remove_master_device(master);
}

int probe_add(struct device *dev)
{
	int err;

	ds_rom[7] = w1_calc_crc8(ds_rom, 7);
	err = w1_add_master_device(&rig_w1);
	return err ?: devm_add_action_or_reset(dev, rig_w1_remove, &rig_w1);
}
