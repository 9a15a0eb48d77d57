/* Part of cairn.h: a world with its preprocessing, as bytes that load on any platform. */

/* Saves what preprocessing has finished. The bytes are valid until this world's next cairn_bake. */
cairn_status cairn_bake(cairn_world* world, const uint8_t** bytes, size_t* size);
/* Bytes that are cut short, damaged or of a newer format give CAIRN_ERROR_BAD_FILE. They are not needed
 * afterwards. A NULL `search` means the one that it was baked under. A map counts from 0 here;
 * cairn_open_bytes keeps its origin. */
cairn_status cairn_load(cairn_context* context, const uint8_t* bytes, size_t size, const char* search,
                        cairn_world** world);
