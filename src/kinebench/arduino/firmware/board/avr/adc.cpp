// The ADC, by its registers and by analogRead.
#include "board/analog.h"
#include "board/avr/registers.h"

namespace kb::avr {

namespace {

#ifdef __AVR_ATmega2560__
constexpr int ADC_INPUTS = 16, CHANNEL_BITS = 0x1F, BANDGAP = 30;
constexpr float INTERNAL_VOLTS[] = {1.1f, 2.56f};
#else
constexpr int ADC_INPUTS = 8, CHANNEL_BITS = 0x0F, BANDGAP = 14;
constexpr float INTERNAL_VOLTS[] = {1.1f, 1.1f};
#endif
constexpr int HIGH_INPUTS = 3;  // the Mega's MUX5, in ADCSRB
constexpr int GROUND = BANDGAP + 1, USUAL_CONTROL = 0x87;

uint8_t core_reference = DEFAULT;

// A reference on the AREF pin is taken to be the supply.
int convert(float share, int reference) {
  return adc_counts(reference < 2 ? share : share * model.volts / INTERNAL_VOLTS[reference - 2],
                    10);
}

float voltage_on(int pin) {
  use(pin, Use::analog_read);
  if (!pins[pin].lacks_adc) return sense(pin).analog;
  return warn_of_adc(pin), 0;
}

class Adc : public Source {
 public:
  Nanos advance() override {
    if (now >= done_at_) {
      result = convert(input(), selected_ >> REFS0);
      bitSet(control, ADIF);
      Nanos ended = now - (now - done_at_) % duration(13);
      done_at_ = NEVER;
      if (is_free_running()) start(ended);
    }
    return bitRead(control, ADIE) && !bitRead(control, ADIF) ? done_at_ : NEVER;
  }
  int request() const override {
    return bitRead(control, ADIE) && bitRead(control, ADIF) ? ADC_vector : NO_VECTOR;
  }
  void acknowledge(int) override { bitClear(control, ADIF); }
  bool can_interrupt() const override {
    return bitRead(control, ADIE) && is_busy() && interrupts_enabled;
  }

  void set_control(uint8_t bits) {
    // A one clears the flag.
    control = (bits & ~_BV(ADSC) & ~_BV(ADIF)) | (control & ~bits & _BV(ADIF));
    if (!bitRead(bits, ADEN)) {
      done_at_ = NEVER;
      is_cold_ = true;
    } else if (bitRead(bits, ADSC) && !is_busy()) {
      start(now);
    }
    if (bitRead(bits, ADIE)) wake();
  }

  bool is_busy() const { return done_at_ != NEVER; }
  bool is_free_running() const { return bitRead(control, ADATE) && !(control_b & 7); }

  uint8_t control = USUAL_CONTROL, control_b = 0, selection = 0;
  int result = 0;

 private:
  Nanos duration(int clocks) const { return time_of(clocks << max(1, control & 7)); }

  // A conversion keeps the input that was chosen when it began.
  void start(Nanos time) {
    selected_ = selection;
    is_high_input_ = ADC_INPUTS > 8 && bitRead(control_b, HIGH_INPUTS);
    done_at_ = time + duration(is_cold_ ? 25 : 13);
    is_cold_ = false;
  }

  float input() const {
    int channel = selected_ & CHANNEL_BITS;
    if (channel < 8) return voltage_on(A0 + channel + 8 * is_high_input_);
    if (channel == BANDGAP) return 1.1f / model.volts;
    if (channel != GROUND) warn("The ADC's thermometer and differential inputs are not emulated.");
    return 0;
  }

  Nanos done_at_ = NEVER;
  uint8_t selected_ = 0;
  bool is_cold_ = true, is_high_input_ = false;
};

Adc adc;
int held_result = -1;  // reading ADCL keeps ADCH until it is read too

uint8_t read_adc(int address) {
  adc.advance();
  int shift = bitRead(adc.selection, ADLAR) ? 6 : 0, result = held_result;
  switch (address) {
    case ADCL:
      return (held_result = adc.result) << shift;
    case ADCH:
      return held_result = -1, (result < 0 ? adc.result : result) << shift >> 8;
    case ADCSRA:
      return adc.control | adc.is_busy() << ADSC;
    case ADCSRB:
      return adc.control_b;
    case ADMUX:
      return adc.selection;
    default:
      return cell(address);
  }
}

void write_adc(int address, uint8_t value) {
  adc.advance();
  switch (address) {
    case ADCSRA:
      adc.set_control(value);
      break;
    case ADCSRB:
      adc.control_b = value;
      break;
    case ADMUX:
      adc.selection = value;
      break;
    default:
      cell(address) = value;
  }
  if (bitRead(adc.control, ADATE) && !adc.is_free_running()) {
    warn("Only free running is emulated of the ADC's triggers. Start each conversion with ADSC.");
  }
}

// The core takes a small number for an input's, and drops the bits that are too high.
__attribute__((noinline)) int analog_pin(int number) {
  if (!model.is_real) return number < NUM_ANALOG_INPUTS ? A0 + number : number;
  int pin = A0 + (number >= A0 ? number - A0 : number) % ADC_INPUTS;
  bool is_meant = number < ADC_INPUTS && (!pins[number].source || pins[pin].source);
  if (pin != number && !is_meant && is_news(number, Mistake::no_adc)) {
    warnf("analogRead(%d) reads A%d on this board, as pin %d has no ADC.", number, pin - A0,
          number);
  }
  return pin;
}

__attribute__((noinline)) void check_settings() {
  if (!bitRead(adc.control, ADEN)) fail("analogRead never ends, as the ADC is off. Set ADEN.");
  if (adc.is_free_running()) fail("analogRead never ends while the ADC runs free. Clear ADATE.");
}

}  // namespace

void map_adc() {
  for (int address = ADCL; address <= DIDR0; address++) map({address, read_adc, write_adc});
}

}  // namespace kb::avr

using namespace kb;
using namespace kb::avr;

void analogReference(uint8_t mode) {
  if (mode == EXTERNAL) warn("The voltage on AREF is not known here, and is taken to be 5 V.");
  core_reference = mode & 3;
}

int analogRead(uint8_t number) {
  int pin = number < A0 || pins[number].lacks_adc ? analog_pin(number) : number;
  if ((adc.control ^ USUAL_CONTROL) & (_BV(ADEN) | _BV(ADATE))) check_settings();
  work(costs.analog_read >> (7 - max(1, adc.control & 7)));
  adc.selection = core_reference << REFS0 | ((pin - A0) & 7);
  if (ADC_INPUTS > 8) bitWrite(adc.control_b, HIGH_INPUTS, pin - A0 >= 8);
  return adc.result = convert(voltage_on(pin), core_reference);
}
