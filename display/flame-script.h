/* The flame graph's zoom and search. */
#ifndef FLAME_SCRIPT_H
#define FLAME_SCRIPT_H

extern const char flame_script[];

#endif
