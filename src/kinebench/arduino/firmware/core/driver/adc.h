// ESP-IDF's single reads of the first ADC.
#pragma once

#ifndef ARDUINO_ARCH_ESP32
#error driver/adc.h is for an ESP32. Set board.model to "esp32" or "esp32s3".
#endif

#include <Arduino.h>

enum adc_unit_t { ADC_UNIT_1, ADC_UNIT_2 };
enum adc_atten_t { ADC_ATTEN_DB_0, ADC_ATTEN_DB_2_5, ADC_ATTEN_DB_6, ADC_ATTEN_DB_11 };
constexpr adc_atten_t ADC_ATTEN_DB_12 = ADC_ATTEN_DB_11;
enum adc_bits_width_t { ADC_WIDTH_BIT_9 = 9, ADC_WIDTH_BIT_10, ADC_WIDTH_BIT_11, ADC_WIDTH_BIT_12 };
enum adc1_channel_t {
  ADC1_CHANNEL_0,
  ADC1_CHANNEL_1,
  ADC1_CHANNEL_2,
  ADC1_CHANNEL_3,
  ADC1_CHANNEL_4,
  ADC1_CHANNEL_5,
  ADC1_CHANNEL_6,
  ADC1_CHANNEL_7,
  ADC1_CHANNEL_8,
  ADC1_CHANNEL_9,
};

inline esp_err_t adc1_config_width(adc_bits_width_t bits) {
  analogReadResolution(bits);
  return ESP_OK;
}

inline esp_err_t adc1_config_channel_atten(adc1_channel_t, adc_atten_t level) {
  analogSetAttenuation(adc_attenuation_t(level));
  return ESP_OK;
}

inline int adc1_get_raw(adc1_channel_t channel) {
#ifdef ARDUINO_ESP32S3_DEV
  return analogRead(channel + 1);
#else
  return analogRead(channel < 4 ? 36 + channel : 28 + channel);
#endif
}
