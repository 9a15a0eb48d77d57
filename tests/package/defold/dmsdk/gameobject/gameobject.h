// The stand-in declares everything in one header.
#pragma once

#include <dmsdk/sdk.h>
