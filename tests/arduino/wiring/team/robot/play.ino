bool is_pressed(int pin) {
  if (digitalRead(pin)) return false;
  while (!digitalRead(pin)) delay(5);
  return true;
}

// One byte for each motor. Its top bit chooses among a board's two.
void drive(int course, int speed) {
  for (int i = 0; i < 4; i++) {
    int power = 63 + speed * sin(radians(course - 45 - 90 * i));
    (i < 2 ? Serial2 : Serial3).write(power | (i % 2) << 7);
  }
}

void setup() {
  Serial1.begin(19200), Serial2.begin(57600), Serial3.begin(57600);
  pinMode(next, INPUT_PULLUP), pinMode(enter, INPUT_PULLUP);
  int mode = 0;
  while (!is_pressed(enter) || mode != 2) mode += is_pressed(next), delay(5);
}

void loop() {
  while (Serial1.available()) Serial1.read();
  float x = 0, y = 0;
  for (int i = 0; i < 8; i++) {
    if (!digitalRead(eyes[i])) x += cos(radians(45 * i)), y += sin(radians(45 * i));
  }
  bool is_fit = abs(analogRead(cell) - 300) < 20;
  if (digitalRead(linePin)) drive(180, 30);
  else drive(degrees(atan2(y, x)), is_fit && (x || y) ? 40 : 0);
  delay(10);
}
