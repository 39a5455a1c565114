// ESP-IDF's calibration of the ADC, which is linear here up to 3.3 V.
#pragma once

#ifndef ARDUINO_ARCH_ESP32
#error esp_adc_cal.h is for an ESP32. Set board.model to "esp32" or "esp32s3".
#endif

#include "driver/adc.h"

enum esp_adc_cal_value_t { ESP_ADC_CAL_VAL_DEFAULT_VREF = 2 };

struct esp_adc_cal_characteristics_t {
  adc_bits_width_t bit_width;
};

inline esp_adc_cal_value_t esp_adc_cal_characterize(adc_unit_t, adc_atten_t, adc_bits_width_t bits,
                                                    uint32_t, esp_adc_cal_characteristics_t* adc) {
  adc->bit_width = bits;
  return ESP_ADC_CAL_VAL_DEFAULT_VREF;
}

inline uint32_t esp_adc_cal_raw_to_voltage(uint32_t raw, const esp_adc_cal_characteristics_t* adc) {
  return raw * 3300 / ((1 << adc->bit_width) - 1);
}
