# The porting kit for make: its flags, and its lists of sources with their folder.
TILECAST_KIT := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))

TILECAST_CXXFLAGS := -std=c++20 -ffreestanding -fno-rtti -fno-exceptions -ffp-contract=off \
  -ffunction-sections -fdata-sections -I$(TILECAST_KIT) -I$(TILECAST_KIT)/include
TILECAST_LDFLAGS := -Wl,--gc-sections

# The small configuration also needs -DTILECAST_SMALL=1, and the file from `tilecast export-plans`.
TILECAST_SMALL_SOURCES := $(addprefix $(TILECAST_KIT)/,$(file <$(TILECAST_KIT)/small.txt))
TILECAST_FULL_SOURCES := $(addprefix $(TILECAST_KIT)/,$(file <$(TILECAST_KIT)/full.txt))
# Add these to either for OpenSHMEM.
TILECAST_SHMEM_SOURCES := $(addprefix $(TILECAST_KIT)/,$(file <$(TILECAST_KIT)/shmem.txt))
