// Seeed's newer name for mcp_can.
#pragma once

#include "mcp_can.h"

using mcp2515_can = MCP_CAN;
