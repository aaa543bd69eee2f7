// glibc has this function from 2.36 on. See program.py.
#include <stdlib.h>
#include <unistd.h>

__attribute__((visibility("hidden"))) void __wrap_arc4random_buf(void* buffer, size_t size) {
  if (getentropy(buffer, size) != 0) abort();
}
