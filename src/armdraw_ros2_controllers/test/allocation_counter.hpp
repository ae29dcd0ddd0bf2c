// Counts a thread's allocations and waits for locks, those inside shared libraries too, by taking
// the place of glibc's functions. Include it in one file of a program.
#pragma once

#include <dlfcn.h>
#include <pthread.h>

#include <cstdlib>

struct Counts {
  long allocations = 0, locks = 0;
};

inline thread_local Counts counts;

/// Returns what `work` adds to this thread's counts.
template <typename Work>
Counts counted(Work work) {
  counts = {};
  work();
  return counts;
}

// operator new and Eigen both end up in these.
#define COUNT_CALLS(counter, result, name, parameters, arguments)                        \
  extern "C" result name parameters noexcept {                                           \
    static const auto real = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
    ++counts.counter;                                                                    \
    return real arguments;                                                               \
  }

COUNT_CALLS(allocations, void*, malloc, (size_t size), (size))
COUNT_CALLS(allocations, void*, calloc, (size_t count, size_t size), (count, size))
COUNT_CALLS(allocations, void*, realloc, (void* old, size_t size), (old, size))
COUNT_CALLS(allocations, void*, aligned_alloc, (size_t align, size_t size), (align, size))
COUNT_CALLS(locks, int, pthread_mutex_lock, (pthread_mutex_t * lock), (lock))
COUNT_CALLS(locks, int, pthread_rwlock_rdlock, (pthread_rwlock_t * lock), (lock))
COUNT_CALLS(locks, int, pthread_rwlock_wrlock, (pthread_rwlock_t * lock), (lock))
