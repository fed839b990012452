// Cook mode.

import "./awake.js";
import "./ticks.js";
import "./timers.js";
