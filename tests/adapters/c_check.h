/* What the tests in C claim with. */
#pragma once

#include <cairn.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void check(bool holds, const char* claim, int line) {
  if (holds) return;
  ++failures;
  printf("line %d: %s\n", line, claim);
}

#define CHECK(claim) check((claim), #claim, __LINE__)

static bool blames(const cairn_context* context, const char* text) {
  return strstr(cairn_last_error(context), text);
}
