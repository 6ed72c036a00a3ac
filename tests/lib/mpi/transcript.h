/* A seeded program that calls every function, and prints digests of all that it gets back. Any MPI
   must print the same. */
#ifndef TESTS_LIB_MPI_TRANSCRIPT_H
#define TESTS_LIB_MPI_TRANSCRIPT_H

#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define LENGTH(ARRAY) ((int)(sizeof(ARRAY) / sizeof *(ARRAY)))

enum { most_ranks = 64 };
extern int me, ranks, left, right;

/* From 0 to below `bound`. All ranks draw the same numbers. */
int draw(int bound);
/* Small numbers, which differ between ranks and calls. The memory lasts until the round ends. */
int* numbers(int count);
/* A length in ints that is empty, eager, buffered or long. */
int draw_length(void);
/* A committed datatype of ints, whose bytes do not overlap and lie within its extent. */
MPI_Datatype draw_type(void);
/* Room for so many of them. */
int* numbers_for(int count, MPI_Datatype type);
int ints_in(int count, MPI_Datatype type);

void record_at(const void* bytes, size_t count, const char* file, int line);
#define RECORD_ALL(FIRST, COUNT) \
  record_at(FIRST, (size_t)(COUNT) * sizeof *(FIRST), __FILE__, __LINE__)
#define RECORD(NUMBER) record_at(&(int64_t){NUMBER}, sizeof(int64_t), __FILE__, __LINE__)
#define RECORD_TEXT(TEXT) RECORD_ALL(TEXT, strlen(TEXT))
void record_status(const MPI_Status* status, MPI_Datatype type);
void record_class(int code);

/* For what the standard leaves to the library, within limits. */
void expect_at(int condition, const char* text, const char* file, int line);
#define EXPECT(...) expect_at(!!(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

void test_attributes(void);
void test_buffered_mode(void);
void test_collectives(void);
void test_communicators(void);
void test_completion(void);
void test_datatypes(void);
void test_environment(void);
void test_errors(void);
void test_groups(void);
void test_info(void);
void test_messages(void);
void test_operators(void);
void test_probes(void);
void test_topologies(void);
void test_window_objects(void);
void test_windows(void);

#endif
