#include <EEPROM.h>
#include <Servo.h>
#include <Wire.h>

volatile int ticks, turns;
void tick() { ticks++; }

#if defined(ESP32)

void own_calls() {
  ledcSetup(3, 20000, 10);
  ledcAttachPin(5, 3);
  ledcWrite(3, 256);
  hw_timer_t* timer = timerBegin(0, 80, true);
  timerAttachInterrupt(timer, tick, true);
  timerAlarmWrite(timer, 10000, true);
  timerAlarmEnable(timer);
}

#elif defined(TEENSYDUINO)

IntervalTimer timer;

void own_calls() {
  analogWriteResolution(12);
  analogWriteFrequency(5, 20000);
  analogWrite(5, 1024);
  analogReadResolution(16);
  timer.begin(tick, 10000);
}

#else

void own_calls() {
  analogWriteRange(300);
  analogWrite(5, 75);
  analogReadResolution(12);
}

void loop1() {
  delay(10);
  tick();
}

#endif

void short_timeout() { Serial.printf(">%lu\n", pulseIn(14, LOW, 800)); }

void division() { Serial.printf(">%d %d %d\n", 7 / turns, -7 / turns, 7 % turns); }

void arithmetic() {
  int tries = 0;
  int kept = constrain(++tries, 0, 9);
  Serial.printf(">%ld %ld %ld %d\n", map(2, 0, 3, 0, 10), map(2, 0, 3, 10, 0), map(1, 0, turns, 10, 20), kept);
}

void limits() {
  Wire.begin();
  int asked = Wire.requestFrom(0x28, 200);
  Wire.beginTransmission(0x29);
  Wire.write(0);
  Serial.printf(">%d %d %d\n", asked, Wire.endTransmission(), EEPROM.read(300));
  pinMode(15, OUTPUT);
  digitalWrite(15, HIGH);
  analogWrite(14, -100);
}

void early_write() {
  digitalWrite(12, HIGH);
  pinMode(12, OUTPUT);
  Serial.printf(">%d\n", digitalRead(12));
}

void wild_pointer() {
  *(volatile long*)(digitalRead(7) + 0x7000000L) = 1;  // fails: wild_pointer
}

void file() { Serial.printf(">%d %d\n", !!fopen("chips.ino", "r"), !!fopen("written.txt", "w")); }

void write_after_pwm() {
  pinMode(5, OUTPUT);
  analogWrite(5, 64);
  digitalWrite(5, LOW);  // warns: write
  delay(100);
  pinMode(5, OUTPUT);
  digitalWrite(5, HIGH);
}

void read_after_adc() {
  pinMode(A0, INPUT);
  analogRead(A0);
  Serial.printf(">%d\n", digitalRead(A0));
  pinMode(A0, INPUT);
  Serial.printf(">%d %d\n", digitalRead(A0), analogRead(31));
}

void bus_pins() { kb::claim_pins(kb::Peripheral::i2c, 0); }  // fails: bus_pins

#if defined(ESP32)
#include <WiFi.h>

void own_traps() {
  ledcSetup(0, 50, 16);
  ledcAttachPin(5, 0);
  ledcWrite(0, 65536 * 1750 / 20000);
  ledcSetup(2, 5000, 8);
  ledcAttachPin(25, 2);
  pinMode(25, OUTPUT);
  ledcWrite(2, 128);                                   // warns: taken back
  Serial.printf(">%d\n", ledcSetup(4, 100000, 12));    // warns: too fast
  pinMode(34, OUTPUT);                                 // warns: input only
  hw_timer_t* timer = timerBegin(1000000);
  timerAttachInterrupt(timer, tick);
  timerAlarm(timer, 1000, false, 0);
  int before = analogRead(27);
  WiFi.mode(WIFI_STA);
  Serial.printf(">%d %d\n", before, analogRead(27));  // warns: Wi-Fi
}

#elif defined(TEENSYDUINO)

void own_traps() {
  analogWriteFrequency(5, 250);
  analogWrite(5, 112);
  for (int pin : {34, 35}) analogWrite(pin, 128);  // warns: no PWM
  static IntervalTimer timers[5];
  int started = 0, step = 1;
  for (auto& each : timers) started += each.begin([step] { ticks += step; }, 100000);
  volatile float bearing = 99.6f;
  noInterrupts();
  uint32_t before = millis();
  delayMicroseconds(5000);
  interrupts();
  Serial.printf(">%d %ld %lu\n", started, round(bearing) % 45, millis() - before);
}

#else

void own_traps() {
  analogWriteFreq(250);
  analogWrite(21, 200);
  analogWrite(5, 10);  // warns: one channel
  analogWrite(21, 112);
  noInterrupts();
  noInterrupts();
  interrupts();
  static repeating_timer timer;
  add_repeating_timer_ms(-1, [](repeating_timer*) { return ++ticks < 1000; }, nullptr, &timer);
  delayMicroseconds(5000);
  Serial.printf(">%d %d\n", PIN_LED, ticks);
  interrupts();
}

#endif

void servo_widths() {
  static Servo servo;
  int attached = servo.attach(13, 1100, 1900);
  servo.write(2);
  int near_end = servo.readMicroseconds();
  servo.write(90);
  Serial.printf(">%d %d %d %d\n", attached, near_end, servo.readMicroseconds(), servo.read());
}

void hex_numbers() {
  char text[12];
  String all = String(255, HEX) + " " + String(255UL, HEX) + " " + String(-255L, HEX);
  Serial.printf(">%s %s\n", all.c_str(), ltoa(-255, text, 16));
}

#if defined(ESP32)

void own_limits() {
  static Servo first, second;
  int slow = ledcSetup(4, 1, 8), slowest = ledcSetup(4, 4, 8);
  ledcSetup(0, 20000, 8);
  ledcWrite(0, 255);
  first.attach(13);  // warns: servo second
  ESP32PWM::allocateTimer(3);
  int channel = second.attach(14);
  ledcSetup(7, 20000, 8);  // warns: servo first
  tone(15, 440);  // warns: channel of tone
  Serial.printf(">%d %d %d %d\n", slow, slowest, ledcRead(0), channel);
}

#else

void own_limits() {
#ifdef TEENSYDUINO
  {
    IntervalTimer local;
    local.begin(tick, 1000);
  }  // warns: local timer
  int too_long = timer.begin(tick, 200000000), too_short = timer.begin(tick, 0.7);
  int wrapped = timer.begin(tick, 0);  // warns: no period
  static IntervalTimer more[3];
  for (IntervalTimer& each : more) each.begin([] {}, 1000);
  tone(15, 440);  // warns: fifth timer
  Serial.printf(">%d %d %d\n", too_long, too_short, wrapped);
#elif defined(ARDUINO_ARCH_RP2040)
  analogWriteFreq(50);  // warns: slow PWM
  analogWrite(5, 100);
  analogWriteFreq(100);
  analogWriteFreq(20000);  // warns: late frequency
#endif
}

#endif

void slow_sums() {
  volatile float single = 0.5;
  volatile double twice = 0.5;
  unsigned long start = micros();
  for (int i = 0; i < 1000; i++) single = sin(single);
  unsigned long middle = micros();
  for (int i = 0; i < 1000; i++) twice = sin(twice);
  Serial.printf(">%lu %lu\n", middle - start, micros() - middle);
}

void (*const CHECKS[])() = {own_calls, slow_sums,      short_timeout,  division, arithmetic, limits, early_write,
                            write_after_pwm, read_after_adc, bus_pins, own_traps, wild_pointer, file,
                            servo_widths,    hex_numbers,    own_limits};

void setup() {
  Serial.begin(115200);
  EEPROM.begin(1);
  pinMode(4, OUTPUT);
  digitalWrite(4, HIGH);
  CHECKS[EEPROM.read(0)]();
}

void loop() {
  delay(105);
  Serial.printf(">%d %d\n", ticks, analogRead(A0));
  while (true) delay(1000);
}
