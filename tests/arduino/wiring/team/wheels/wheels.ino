// Two boards run this, each for two motors.
void setup() {
  Serial.begin(57600);
  pinMode(22, OUTPUT), pinMode(23, OUTPUT);
}

void loop() {
  while (Serial.available()) {
    int order = Serial.read(), motor = order >> 7, power = (order & 127) - 63;
    digitalWrite(22 + motor, power > 0);
    analogWrite(2 + motor, 4 * abs(power));
  }
  delay(2);
}
