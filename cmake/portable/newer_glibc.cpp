// What code that was compiled on glibc 2.36 asks for, and 2.28 lacks.

#include <sys/random.h>

#include <cstdlib>

extern "C" {

// libstdc++'s headers skip atomics while this is set. glibc allows it to stay clear.
char __libc_single_threaded = 0;

// expat salts its hash tables with a few bytes of this.
void arc4random_buf(void* bytes, size_t size) noexcept {
  if (getentropy(bytes, size) != 0) std::abort();
}
}
