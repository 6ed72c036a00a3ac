# known(rounds) returns 3 * rounds, and executes 10 instructions in each round. The carry, the
# result of a comparison and a word below the stack pointer all live from one block to the next.
	.file	"known.c"
	.text
	.globl	known
	.type	known, @function
known:
	xorl	%eax, %eax
	movq	$2, -8(%rsp)
.L1:
	cmpq	%rdi, %rdi
	jne	.L3
	jl	.L3
	stc
	jmp	.L2
.L2:
	leaq	-1(%rdi), %rdi
	adcq	-8(%rsp), %rax
	incq	%rdi
	decq	%rdi
	jne	.L1
.L3:
	ret
	.size	known, .-known
	.section	.note.GNU-stack,"",@progbits
