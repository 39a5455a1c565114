// What the Calibrate tab has for a robot.

import { t } from "../common/language.js";
import { toast } from "../common/notices.js";
import { button } from "../common/widgets.js";
import { ask } from "../files/project.js";
import { stopwatchButton, withTitles } from "./stopwatch.js";

const copyButton = (label, language) =>
  button(label, async () => toast(t("Saved {0}", await ask("copy_procedure", { language }))));

export const CALIBRATION = {
  steps: [
    "Weigh the robot, and measure its wheels. Enter those and its encoders under Settings.",
    "Put your pins into the sketch, flash it, and open the serial monitor at 115200 baud.",
    "Lift the wheels off the carpet, and type 1.",
    "Face the goal, with 1 m free ahead and 60 cm to the left. Type 2, and then 3 for a check.",
    "Copy what each part prints, and paste it below as a log of its own.",
    "For the ball, film it from above as it rolls to a stop and off a wall.",
  ],
  tools: () => [
    copyButton(t("Save the sketch"), "sketch"),
    copyButton(t("Save it in Python"), "python"),
  ],
  isListed: (key) => key.startsWith("ball."),
  reword: withTitles,
  roles: [["lifted", t("Wheels lifted")]],
  source: stopwatchButton,
};
