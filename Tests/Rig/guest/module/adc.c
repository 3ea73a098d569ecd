// SPDX-License-Identifier: GPL-2.0
/* An MCP3008 on SPI, clock by clock. */
#include <linux/spi/spi.h>

#include "rig.h"

static struct {
	int clock; /* clocks since the start bit; 0 while waiting for it */
	unsigned int config, sample;
} adc;

static int adc_input(unsigned int channel)
{
	return channel == 0 ? world.light : 0;
}

static unsigned int adc_convert(unsigned int config)
{
	unsigned int channel = config & 7;
	int value = adc_input(channel);

	if (!(config & 8))
		value -= adc_input(channel ^ 1); /* pseudo-differential */
	return clamp(value, 0, 1023);
}

/*
 * One clock: start bit, SGL/DIFF, D2..D0, a sampling clock, the null bit, B9..B0,
 * B1..B9, then zeros. DOUT floats before the null bit, and without the pull-up the
 * Pi's own resistor then holds it low.
 */
static bool adc_clock(bool din)
{
	int n = adc.clock;

	if (world.adc == ADC_ABSENT || (n == 0 && !din))
		return world.dout_pull_up;
	adc.clock++;
	if (n >= 1 && n <= 4)
		adc.config = adc.config << 1 | din;
	if (n == 5)
		adc.sample = adc_convert(adc.config);
	if (n <= 5)
		return world.dout_pull_up;
	if (n >= 7 && n <= 16)
		return adc.sample >> (16 - n) & 1;
	if (n >= 17 && n <= 25)
		return adc.sample >> (n - 16) & 1;
	return false;
}

static void rig_spi_set_cs(struct spi_device *spi, bool level)
{
	if (level)
		memset(&adc, 0, sizeof(adc));
}

static int rig_spi_transfer(struct spi_controller *ctlr, struct spi_device *spi,
			    struct spi_transfer *xfer)
{
	const u8 *tx = xfer->tx_buf;
	u8 *rx = xfer->rx_buf;
	unsigned int i;
	int bit;

	for (i = 0; i < xfer->len; i++) {
		u8 out = tx ? tx[i] : 0, in = 0;

		for (bit = 7; bit >= 0; bit--)
			in = in << 1 | adc_clock(out >> bit & 1);
		if (world.adc == ADC_READS_ONES || world.adc == ADC_READS_ZEROS)
			in = world.adc == ADC_READS_ONES ? 0xff : 0;
		if (rx)
			rx[i] = in;
	}
	return 0;
}

int adc_add(struct device *dev)
{
	/* spidev binds only to the part names in its table; this is one of them. */
	struct spi_board_info info = { .modalias = "dh2228fv", .max_speed_hz = 125000000 };
	struct spi_controller *ctlr = __devm_spi_alloc_controller(dev, 0, false);
	int err;

	if (!ctlr)
		return -ENOMEM;
	ctlr->bus_num = 0;
	ctlr->num_chipselect = 1;
	ctlr->mode_bits = SPI_CPOL | SPI_CPHA;
	ctlr->bits_per_word_mask = SPI_BPW_MASK(8);
	ctlr->set_cs = rig_spi_set_cs;
	ctlr->transfer_one = rig_spi_transfer;
	err = devm_spi_register_controller(dev, ctlr);
	if (err)
		return err;
	return spi_new_device(ctlr, &info) ? 0 : -ENODEV;
}
