#include <EEPROM.h>
#include <IntervalTimer.h>
#include <SPI.h>
#include <Wire.h>
#include <elapsedMillis.h>
#include <util/atomic.h>
#include <util/delay.h>

template <class... T>
void say(T... values) {
  Serial.print('>');
  ((Serial.print(values), Serial.print(' ')), ...);
  Serial.println();
}

volatile long count;
volatile bool flag;
IntervalTimer timer;
void tick() { count++; }
void raise_flag() { flag = true; }

struct Early {
  unsigned long at;
  Early() {
    delayMicroseconds(3100);
    at = millis();
  }
} early;

void drive(int a, int b, int c) {
  int powers[] = {a, b, c};
  for (int i = 0; i < 3; i++) {
    pinMode(22 + i, OUTPUT);
    digitalWrite(22 + i, powers[i] > 0);
    analogWrite(5 + i, abs(powers[i]));
  }
}

void write_register(int address, int at, int value) {
  Wire.beginTransmission(address);
  Wire.write(at);
  Wire.write(value);
  Wire.endTransmission();
}

void request(int address, int at, int length) {
  Wire.beginTransmission(address);
  Wire.write(at);
  Wire.endTransmission(false);
  Wire.requestFrom(address, length);
}

int byte_at(int address, int at) { return request(address, at, 1), Wire.read(); }

int word_at(int address, int at, bool high_first) {
  request(address, at, 2);
  uint8_t first = Wire.read(), second = Wire.read();
  return int16_t(high_first ? word(first, second) : word(second, first));
}

void waits() {
  unsigned long start = micros();
  delay(25);
  unsigned long delayed = micros();
  while (micros() - delayed < 5000) {}
  unsigned long spun = micros();
  while (millis() < 100) {}
  unsigned long hundred = micros();
  elapsedMillis since;
  for (int i = 0; i < 100; i++) analogRead(A0);
  say(early.at, delayed - start, spun - delayed, hundred, (unsigned long)since);
}

void timer_flag() {
  timer.begin(raise_flag, 150000);
  unsigned long start = micros();
  while (!flag) {}
  say(micros() - start);
}

void masked_timer() {
  timer.begin(tick, 1000);
  delayMicroseconds(10500);
  noInterrupts();
  delay(10);
  long masked = count;
  interrupts();
  say(masked, long(count));
}

long safe_count() {
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { return count; }
}

void atomic() {
  safe_count();
  int left_on = SREG >> 7;
  noInterrupts();
  safe_count();
  say(left_on, SREG >> 7);
}

long lasts(void (*work)()) {
  unsigned long start = micros();
  work();
  return micros() - start;
}

void avr_timing() {
  say(lasts([] { delayMicroseconds(20000); }), lasts([] { _delay_ms(20.5); }),
      lasts([] { EEPROM.put(10, 0x0101FFFFL); }));
}

void long_request() { say(Wire.requestFrom(0x28, 40)); }

void slow_printing() {
  Serial1.begin(9600);
  unsigned long start = millis();
  for (int i = 0; i < 256; i++) Serial1.write('x');
  say(millis() - start);
}

void text_output() {
  char text[20];
  say(dtostrf(-1.256, 6, 2, text), map(512, 0, 1023, -255, 255), max(2, 2.5), B00001010);
  static const char* const NAMES[] PROGMEM = {"left", "right"};
  Serial.printf(">%s %s\n", itoa(-42, text, 10), (const char*)pgm_read_word(&NAMES[1]));
  Serial.print(">h\xC3");
  delay(10);
  Serial.println("\xA9\x1B[2J");
}

void chance() {
  randomSeed(analogRead(A0));
  say(random(1000000));
  randomSeed(1);
  say(random(1000000000), random());
}

void start_state() {
  int threshold;
  float gain;
  pinMode(31, INPUT_PULLUP);
  say(digitalRead(30), digitalRead(31), digitalRead(32), analogRead(A1), analogRead(1), EEPROM.read(1),
      EEPROM.get(2, threshold), EEPROM.get(4, gain), EEPROM.read(100));
}

void presses() {
  for (int i = 0; i < 2; i++) {
    while (digitalRead(30)) {}
    unsigned long down = millis();
    while (!digitalRead(30)) {}
    say(down, millis());
  }
}

void ports() {
  DDRA = B00000111;
  PORTA |= _BV(PA0) | _BV(PA2);
  PINA = _BV(PA2);
  for (int pin = 5; pin < 8; pin++) analogWrite(pin, 255);
  say(int(PINC), int(PORTA));
}

void bridges() {
  analogWrite(5, 51);
  digitalWrite(22, LOW);
  analogWrite(6, 204);
  digitalWrite(23, LOW);
  digitalWrite(24, HIGH);
  analogWrite(7, 102);
  analogWrite(25, 130);
  kb::attach_servo(8, 0);
  kb::servo_pulse(8, 1750);
}

void hand_made_pwm() {
  digitalWrite(22, HIGH);
  while (true) {
    digitalWrite(5, HIGH);
    delayMicroseconds(246);
    digitalWrite(5, LOW);
    delayMicroseconds(745);
  }
}

void can_motors() {
  int32_t speed = -180000;
  kb::CanFrame frame = {0x142, 8, {0xA2}}, reply, other;
  kb::can_begin(0, 1000000, nullptr);
  memcpy(frame.data + 4, &speed, 4);
  kb::can_send(0, frame, 16);
  frame.id = 0x149;
  kb::can_send(0, frame, 16);
  say(kb::can_receive(0, other));
  delay(100);
  kb::can_receive(0, reply);
  say(reply.id, reply.data[0], kb::can_receive(0, other));
  kb::can_send(0, {0x142, 8, {0x81}}, 16);
  kb::can_send(0, {0x141, 8, {0x80}}, 16);
  frame.id = 0x141;
  kb::can_send(0, frame, 16);
}

long ask_motor(uint8_t command, int first, int size) {
  kb::CanFrame reply;
  kb::can_send(0, {0x141, 8, {command, 0, 0, 0, 0x20, 0xBF, 0x02}}, 16);  // 1800 °/s
  while (!kb::can_receive(0, reply)) {}
  long value = 0;
  memcpy(&value, reply.data + first, size);
  return value;
}

void can_replies() {
  kb::can_begin(0, 1000000, nullptr);
  ask_motor(0xA2, 0, 1);
  delay(239);
  say(millis(), ask_motor(0x9C, 4, 2), ask_motor(0x92, 1, 4), ask_motor(0x94, 4, 4), ask_motor(0x90, 2, 2));
  say(ask_motor(0x9A, 2, 2), ask_motor(0x9A, 6, 1), ask_motor(0x80, 4, 4), ask_motor(0x9A, 6, 1));
  ask_motor(0xA1, 0, 1);
}

void quadrature() { count += digitalRead(2) != digitalRead(3) ? 1 : -1; }

void encoders() {
  attachInterrupt(digitalPinToInterrupt(2), quadrature, CHANGE);
  drive(200, 200, 200);
  delay(400);
  drive(0, 0, 0);
  delay(500);
  say(long(count), kb::encoder_count(2, 3));
}

void kick() {
  pinMode(30, OUTPUT);
  digitalWrite(30, HIGH);
  delay(100);
  say(digitalRead(A3), analogRead(A3));
  digitalWrite(30, LOW);
  delay(1);
  digitalWrite(30, HIGH);
  delay(100);
  say(digitalRead(A3));
}

void ring_pulses() {
  for (int pin = 30; pin < 38; pin++) say(pulseIn(pin, LOW, 2500));
}

void ring_polled() {
  long low = 0, all = 0;
  for (unsigned long start = micros(); micros() - start < 8330; all++) low += !digitalRead(A0);
  say(833.0 * low / all, pulseIn(A0, LOW), pulseIn(A0, HIGH), analogRead(A0));
}

void ring_levels() {
  for (int pin = 30; pin < 38; pin++) say(digitalRead(pin));
}

void multiplexed() {
  for (int channel = 0; channel < 8; channel++) {
    for (int i = 0; i < 3; i++) digitalWrite(40 + i, bitRead(channel, i));
    say(analogRead(A0));
  }
}

void converter() {
  SPI.begin();
  pinMode(53, OUTPUT);
  for (int channel = 0; channel < 8; channel++) {
    digitalWrite(53, LOW);
    SPI.transfer(1);
    say(SPI.transfer16((8 + channel) << 12) & 1023);
    digitalWrite(53, HIGH);
  }
}

void converter_by_hand() {
  pinMode(53, OUTPUT);
  for (int channel = 0; channel < 8; channel++) {
    digitalWrite(53, LOW);
    shiftOut(41, 40, MSBFIRST, 1);
    int value = 0;
    for (int i = 15; i >= 0; i--) {
      digitalWrite(41, i >= 12 && bitRead(8 + channel, i - 12));
      digitalWrite(40, HIGH);
      if (i < 10) value |= digitalRead(42) << i;
      digitalWrite(40, LOW);
    }
    say(value);
    digitalWrite(53, HIGH);
  }
}

void seeker() { say(byte_at(0x08, 0x49), byte_at(0x08, 0x4B), byte_at(0x08, 0x4D)); }

void bno055() {
  say(byte_at(0x28, 0), word_at(0x28, 0x0C, false));
  write_register(0x28, 0x3D, 0x0C);
  drive(60, 60, 60);
  delay(400);
  say(millis(), word_at(0x28, 0x1A, false) / 16.0, word_at(0x28, 0x18, false) / 16.0,
      word_at(0x28, 0x26, false) / 163.84, word_at(0x28, 0x0C, false), byte_at(0x28, 0x35));
}

void bno055_modes() {
  write_register(0x28, 0x3B, 0x11);  // mg and °F
  write_register(0x28, 0x3D, 0x01);  // ACCONLY
  write_register(0x28, 0x3B, 0x00);
  say(word_at(0x28, 0x0C, false), byte_at(0x28, 0x34), word_at(0x28, 0x0E, false));
  write_register(0x28, 0x3D, 0x00);
  say(word_at(0x28, 0x0C, false));
  write_register(0x28, 0x3F, 0x20);
  unsigned long start = millis();
  write_register(0x28, 0x3D, 0x0C);
  while (byte_at(0x28, 0) != 0xA0) {}
  say(millis() - start, byte_at(0x28, 0x3D), byte_at(0x28, 0x3B));
}

void mpu6050_samples() {
  write_register(0x68, 0x6B, 0);
  write_register(0x68, 0x1A, 3);
  write_register(0x68, 0x19, 4);  // 1 kHz over 5
  attachInterrupt(digitalPinToInterrupt(2), tick, RISING);
  int fresh = 0;
  byte_at(0x68, 0x3A);
  for (unsigned long start = millis(); millis() - start < 100;) fresh += byte_at(0x68, 0x3A);
  say(fresh, long(count));
  write_register(0x68, 0x38, 1);
  count = 0;
  delay(100);
  say(long(count));
  write_register(0x68, 0x37, 0xA0);  // low until the status is read
  while (!byte_at(0x68, 0x3A)) {}
  while (!byte_at(0x68, 0x3A)) {}
  say(digitalRead(2));
  delay(7);
  say(digitalRead(2));
}

void mpu6050() {
  say(byte_at(0x68, 0x75), word_at(0x68, 0x3F, true));
  write_register(0x68, 0x6B, 0);
  write_register(0x68, 0x1B, 0x10);
  drive(60, 60, 60);
  delay(400);
  say(millis(), word_at(0x68, 0x47, true), word_at(0x68, 0x3F, true));
}

void rangers() {
  for (int i = 0; i < 2; i++) {
    pinMode(30 + i, OUTPUT);
    digitalWrite(30 + i, HIGH);
    delayMicroseconds(10);
    digitalWrite(30 + i, LOW);
    pinMode(31, INPUT);
    say(pulseIn(i ? 31 : 32, HIGH));
  }
}

void short_trigger() {
  pinMode(30, OUTPUT);
  digitalWrite(30, HIGH);
  digitalWrite(30, LOW);
}

void camera() {
  kb::CameraBlock blocks[3];
  for (int i = 0, found = kb::camera_blocks(blocks); i < found; i++) {
    say(blocks[i].signature, blocks[i].x, blocks[i].y, blocks[i].width);
  }
}

void listen_to_port() {
  Serial1.begin(9600);
  for (int i = 0; i < 2; i++) {
    String line = Serial1.readStringUntil('\n');
    say(line, millis());
  }
  delay(500);
  say(Serial1.available());
}

void slow_reader() {
  Serial1.begin(115200);
  while (true) Serial1.readStringUntil('\n'), delay(10);
}

void talk_to_port() {
  Serial2.begin(115200);
  Serial2.println("50 -25 100");
  delay(20);
  say(Serial2.readStringUntil('\n'));
}

void software_port() {
  HardwareSerial port(kb::software_port(10));
  port.begin(9600);
  say(port.readStringUntil(','));
}

void serialEvent3() { say(Serial3.read()); }

void serial_event() { Serial3.begin(115200); }

void dribble() {
  analogWrite(9, 255);
  drive(60, 0, -60);
}

void typed_key() {
  while (!Serial.available()) {}
  say(char(Serial.read()));
}

void own_chip() {
  drive(60, 60, 60);
  delay(400);
  say(millis(), word_at(0x60, 2, true), byte_at(0x60, 1));
}

void own_pin() {
  analogWrite(9, 51);
  delay(30);
  say(analogRead(A2));
}

void stuck() {
  Serial3.begin(9600);
  digitalWrite(13, HIGH);
  tone(45, 440);
  drive(0, 0, 0);
  analogWrite(44, 10);
  while (!digitalRead(38) && !Serial3.available()) byte_at(0x29, 0), byte_at(0x3C, 0);
}

void endless() {
  delay(100);
  while (true) count++;  // fails: endless
}

void long_sum() {
  for (long i = 0; i < 300000; i++) count = i;
  say(millis());
}

long deeper(long depth) {
  volatile long local[8] = {depth};  // fails: recursion
  return depth < 0 ? 0 : deeper(depth + 1) * 3 / (local[1] + 7) + local[0];
}

void recursion() { say(deeper(count)); }

void division() {
  say(1000 / count, -1000 / count, 1000 % count, 1000u / unsigned(count), 1000UL / count);
  say(-32768L * 65536 / (count - 1), -7 / (count + 2), -7 % (count + 2), map(5, 0, count, 10, 20));
}

void null_pointer() {
  while (!flag) *(volatile long*)count = 1;  // fails: null_pointer
}

void overrun() {
  static volatile byte small[4];
  volatile byte* volatile next = small;
  for (long i = 0; i < 200000; i++) next[i] = 0;  // fails: overrun
}

void leak() {
  while (true) count = (long)new char[300];  // fails: leak
}

void bno055_calibration() {
  write_register(0x28, 0x3D, 0x0C);
  for (int i = 0; i < 4; i++) say(byte_at(0x28, 0x35)), delay(55);
}

// The same turn by an HMC5883L's x and y, a CMPS, an HMC6352 and an MPU6050's motion processor.
void turned() {
  write_register(0x68, 0x6F, 7), write_register(0x68, 0x6F, 9);
  write_register(0x68, 0x6E, 1);
  write_register(0x68, 0x6B, 0);
  drive(60, 60, 60);
  delay(300);
  write_register(0x68, 0x6A, 0xC4);
  delay(20);
  int queued = word_at(0x68, 0x72, true);
  request(0x1E, 3, 6);
  int field[3];
  for (int& part : field) part = Wire.read() << 8, part |= Wire.read();
  say(millis(), degrees(atan2(field[2], field[0])), word_at(0x60, 2, true) / 10.0,
      word_at(0x21, 'A', true) / 10.0);
  say(2 * degrees(acos(word_at(0x68, 0x74, true) / 16384.0)), queued, byte_at(0x68, 0x6F));
}

// The header, and the first block's signature, x and y, on I²C and then on SPI.
void own_pixy() {
  const uint8_t ask[] = {0xAE, 0xC1, 0x20, 2, 1, 9};
  delay(50);
  Wire.beginTransmission(0x54), Wire.write(ask, sizeof ask), Wire.endTransmission();
  Wire.requestFrom(0x54, 12);
  while (Wire.available()) say(Wire.read());
  delay(20);
  SPI.begin();
  for (uint8_t value : ask) SPI.transfer(value);
  for (int i = 0; i < 12; i++) say(SPI.transfer(0));
}

void (*const CHECKS[])() = {
    waits, timer_flag, masked_timer, slow_printing, text_output, chance, start_state, presses,
    ports, bridges, hand_made_pwm, can_motors, encoders, kick, ring_pulses, ring_polled,
    ring_levels, multiplexed, converter, converter_by_hand, seeker, bno055, mpu6050, rangers,
    camera, listen_to_port, talk_to_port, software_port, serial_event, dribble, typed_key, own_chip,
    own_pin, stuck, endless, long_sum, recursion, division, null_pointer, overrun,
    leak, atomic, avr_timing, long_request, can_replies, bno055_modes, mpu6050_samples,
    short_trigger, slow_reader, bno055_calibration, turned, own_pixy,
};

void setup() {
  Serial.begin(2000000);
  Wire.begin();
  CHECKS[EEPROM.read(0)]();
}

void loop() {}
