// It plays in the menu's third mode, with a good battery. The first tab has no setup().
const int eyes[] = {32, 33, 34, 35, 36, 37, 38, 39};
const int next = 30, enter = 31, linePin = 40, cell = A8;
