/* QEMU's virt board starts every hart at the first byte of RAM. */
ENTRY(reset)
SECTIONS {
  . = 0x80000000;
  .text : { KEEP(*(.text.reset)) *(.text .text.*) }
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
  .init_array : { KEEP(*(.init_array*)) }
  .data ALIGN(4096) : { *(.data .data.* .sdata .sdata.*) }
  .bss : { *(.sbss .sbss.* .bss .bss.*) }
  stacks = ALIGN(4096);
}
ASSERT(SIZEOF(.init_array) == 0, "globals must be constant-initialised: no constructor is run")
