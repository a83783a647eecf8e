/* How the program's memory is allocated, which a library has no business changing. */
#ifndef CONVERTER_HEAP_H
#define CONVERTER_HEAP_H

/* Only the speed depends on it. */
void heap_prepare(void);

#endif
