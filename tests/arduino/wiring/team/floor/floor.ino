// It tells of a white line on a plain pin.
const int lineSensors[] = {A0, A1, A2, A3}, alarm = 7;

void setup() { pinMode(alarm, OUTPUT); }

void loop() {
  bool is_white = false;
  for (int pin : lineSensors) is_white |= analogRead(pin) < 300;
  digitalWrite(alarm, is_white);
  delay(5);
}
