/* use_c PLAIN.spv FAST.spv: checks that the C interface turns the first module into the second. */
#include <spvopt/spvopt.h>
#include <stdio.h>
#include <string.h>

enum { kMaxWords = 1000 };

static size_t readWords(const char* path, uint32_t* words) {
  FILE* file = fopen(path, "rb");
  if (!file) return 0;
  const size_t count = fread(words, sizeof *words, kMaxWords, file);
  fclose(file);
  return count;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  uint32_t plain[kMaxWords];
  uint32_t fast[kMaxWords];
  const size_t plainCount = readWords(argv[1], plain);
  const size_t fastCount = readWords(argv[2], fast);

  const char* flags[] = {"-O", "--target-env=vulkan1.3"};
  spvopt_result* result = spvopt_optimize(plain, plainCount, flags, 2);
  if (spvopt_result_error(result)) puts(spvopt_result_error(result));
  size_t count = 0;
  const uint32_t* words = spvopt_result_words(result, &count);
  const int isRight = words && count < plainCount && count == fastCount && memcmp(words, fast, count * 4) == 0;
  spvopt_result_destroy(result);
  return isRight ? 0 : 1;
}
