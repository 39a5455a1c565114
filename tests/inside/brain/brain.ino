// A little of everything that can be looked into. A byte of EEPROM chooses how it starts.
#include <Adafruit_BNO055.h>
#include <EEPROM.h>

enum Mode { SEARCH, CHASE = 5, RETREAT = -2 };
struct Base {
  char tag = 7;
};
struct State : Base {
  double gain = 0.25;
  int16_t offset = -300;
  Mode mode = SEARCH;
  unsigned ready : 1;
  int trim : 5;
  long pair[2] = {100000, -100000};
} state;
namespace tuning {
float kp = 1.5;
}

const int LIMIT = -40;
int turns, laps[3], grid[2][2] = {{1, 2}, {3, 4}};
byte samples[500];
static int only_written;
int never_used;
volatile bool stop;
unsigned long spins, stamp;
State* current;
String phase = "start";
char last_word[8];
float x_m = 9;
Adafruit_BNO055 compass;
byte table[4][40];
float* gain = &tuning::kp;
uint64_t wide = (1ULL << 60) + 1;
#ifndef __AVR__
elapsedMillis since_back;
elapsedMicros since_start;
#endif

void wait_for_button() {
  while (digitalRead(9) == HIGH) delay(5);
}

void setup() {
  Serial.begin(115200);
  pinMode(9, INPUT_PULLUP);
  for (int pin = 2; pin < 8; pin++) pinMode(pin, OUTPUT);
  if (EEPROM.read(0) == 1) wait_for_button();
  if (EEPROM.read(0) == 2) {
    attachInterrupt(digitalPinToInterrupt(18), [] { stop = true; }, RISING);
    while (!stop) spins++;
  }
  Wire.begin();
  current = &state;
  Serial.println("ready <b>");
}

void turn_back() {
  state.mode = RETREAT;
  phase = "back";
#ifndef __AVR__
  since_back = since_start * 0 + 7;
#endif
}

void count() {
  static int calls = 100;
  calls++;
  only_written = turns;
  laps[turns % 3] = turns;
  samples[499] = turns + LIMIT;
  if (turns == 10) state.mode = CHASE;
  if (turns == 20) {
    turn_back();
  }
  int pace = 1;
  if (turns % 8 == 0) {
    pace = 2;
  } else if (turns < 0) {
    pace = 3;
  }
  grid[0][1] = pace;
}

void loop() {
  turns++;
  if (turns == 5 && EEPROM.read(0) == 3) __builtin_trap();
  count();
  state.ready = 1;
  state.trim = -3;
  x_m = tuning::kp * grid[1][0];
  if (Serial.available()) Serial.readBytesUntil('\n', last_word, 7);
  Wire.beginTransmission(0x28);
  Wire.write(0);
  Wire.endTransmission();
  Wire.requestFrom(0x28, 1);
  Serial.print("turn:");
  Serial.print(turns);
  Serial.println(", 2.5");
  Serial1.begin(115200);
  Serial1.write(turns);
  analogWrite(2, 100 + turns % 100);
  table[3][39] = *gain * 2;
  wide += 2;
  stamp = micros();
  delay(20);
}
