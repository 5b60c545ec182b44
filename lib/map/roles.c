/* The well-known names of kernel functions, on all architectures. */
#include "roles.h"

/*
 * Each list is words with a blank before them. A word that ends in '*' is a prefix, and one with a
 * '=' has what the function stands for after that.
 */
static const char plumbing[] =
	" _raw_spin_* _raw_read_* _raw_write_* raw_spin_* do_raw_* arch_spin_* queued_*"
	" native_queued_spin_* __pv_queued_spin_* __raw_callee_save___pv_queued_spin_* osq_*"
	" mutex_* __mutex_* rt_mutex_* rt_spin_* rwsem_* down_read* down_write* up_read up_write"
	" __down* down down_killable down_interruptible percpu_rwsem_wait __percpu_down_read"
	" schedule __schedule schedule_timeout* schedule_preempt_disabled schedule_hrtimeout*"
	" io_schedule* preempt_schedule* __cond_resched _cond_resched wait_for_completion*"
	" finish_task_switch context_switch __traceiter_sched_switch perf_trace_sched_switch"
	" do_perf_trace_sched_switch __perf_event_task_sched_out perf_event_task_sched_out";
static const char idling[] =
	" do_poll do_sys_poll do_select core_sys_select poll_schedule_timeout ep_poll do_epoll_wait"
	" hrtimer_nanosleep common_nsleep* alarm_timer_nsleep __do_sys_pause";
static const char entries[] =
	" entry_SYSCALL* entry_SYSENTER* entry_INT80* asm_int80_emulation do_syscall* do_int80_*"
	" do_fast_syscall_32 __do_fast_syscall_32 do_SYSENTER_32 x64_sys_call ia32_sys_call"
	" el0t_64_sync* el0t_32_sync* el0_sync* el0_svc* do_el0_svc* invoke_syscall vector_swi"
	" ret_fast_syscall __sys_trace* system_call* __do_syscall handle_exception do_trap_ecall_u"
	" ret_from_exception* ret_from_fork* __ret_from_fork ret_from_kernel_thread"
	" start_kernel_thread kthread smpboot_thread_fn";

/* Only a helper that one system call alone ends in. do_readv, for one, serves two. */
static const char helpers[] =
	" ksys_read=read ksys_write=write ksys_pread64=pread64 ksys_pwrite64=pwrite64"
	" ksys_lseek=lseek ksys_ioctl=ioctl ksys_mmap_pgoff=mmap ksys_fallocate=fallocate"
	" ksys_readahead=readahead ksys_unshare=unshare ksys_msgsnd=msgsnd ksys_msgrcv=msgrcv"
	" __sys_sendmsg=sendmsg __sys_recvmsg=recvmsg __sys_sendmmsg=sendmmsg __sys_socket=socket"
	" __sys_connect=connect __sys_bind=bind __sys_listen=listen __sys_setsockopt=setsockopt"
	" __sys_getsockopt=getsockopt __sys_shutdown=shutdown __sys_bpf=bpf";
static const char page_faults[] =
	" asm_exc_page_fault exc_page_fault page_fault do_page_fault do_user_addr_fault el0_da el0_ia"
	" do_mem_abort do_DataAbort do_PrefetchAbort do_dat_exception do_protection_exception";
static const char irqs[] =
	" asm_sysvec_* sysvec_* asm_common_interrupt common_interrupt apic_timer_interrupt do_IRQ"
	" el0t_64_irq* el1h_64_irq* el0_interrupt el1_interrupt gic_handle_irq __irq_svc __irq_usr"
	" io_int_handler ext_int_handler do_io_irq do_ext_irq do_irq";
static const char softirqs[] = " handle_softirqs __do_softirq";
static const char handlers[] =
	" net_rx_action=NET_RX net_tx_action=NET_TX run_timer_softirq=TIMER blk_done_softirq=BLOCK"
	" irq_poll_softirq=IRQ_POLL tasklet_action=TASKLET tasklet_hi_action=HI"
	" run_rebalance_domains=SCHED sched_balance_softirq=SCHED hrtimer_run_softirq=HRTIMER"
	" rcu_core_si=RCU rcu_core=RCU rcu_process_callbacks=RCU";
static const char workers[] = " process_one_work process_scheduled_works";
static const char workers_own[] =
	" kick_pool pwq_dec_nr_in_flight set_work_pool_and_* wake_up_process strscpy sized_strscpy"
	" __rcu_read_* rcu_all_qs";

/* The kernel's own names for system calls that users know by others. */
static const char renamed_calls[] = " newstat=stat newfstat=fstat newlstat=lstat newuname=uname";

/* Whether a list has the name. Sets *meaning to what follows its '=', if anything does. */
static bool is_listed(const char *list, struct rp_span name, struct rp_span *meaning)
{
	const char start[] = { ' ', name.text[0], name.text[name.length > 1],
			       name.text[name.length > 2 ? 2 : 0], '\0' };

	for (; name.length > 2 && (list = strstr(list, start)); list++) {
		const char *word = list + 1;
		size_t length = 0;

		while (length < name.length && word[length] == name.text[length])
			length++;
		if (word[length] == '=' && length == name.length)
			*meaning = (struct rp_span){ word + length + 1,
						     strcspn(word + length + 1, " ") };
		if (word[length] == '*' || (length == name.length && strchr(" =", word[length])))
			return true;
	}
	return false;
}

/* Takes the prefix off "__ARCH_sys_NAME", "__do_sys_NAME", "sys_NAME" and their compat forms. */
static enum rp_role system_call_role(struct rp_span stem, struct rp_span *name)
{
	const char *text = stem.text;
	enum rp_role role = RP_ROLE_HELPER;

	if (rp_starts_with(text, "__") && strchr(text + 2, '_')) {
		text = strchr(text + 2, '_') + 1;
		role = RP_ROLE_SYSTEM_CALL;
	}
	if (rp_starts_with(text, "compat_"))
		text += strlen("compat_");
	if (!rp_starts_with(text, "sys_") || text + strlen("sys_") >= stem.text + stem.length)
		return RP_ROLE_NONE;
	text += strlen("sys_");
	*name = (struct rp_span){ text, (size_t)(stem.text + stem.length - text) };
	is_listed(renamed_calls, *name, name);
	return role;
}

static enum rp_role role_by_name(struct rp_span stem, struct rp_span *name)
{
	if (is_listed(plumbing, stem, name))
		return RP_ROLE_PLUMBING;
	if (is_listed(idling, stem, name))
		return RP_ROLE_IDLING;
	if (is_listed(entries, stem, name))
		return RP_ROLE_ENTRY;
	if (is_listed(helpers, stem, name))
		return RP_ROLE_HELPER;
	if (is_listed(softirqs, stem, name))
		return RP_ROLE_SOFTIRQS;
	if (is_listed(handlers, stem, name))
		return RP_ROLE_HANDLER;
	if (is_listed(workers, stem, name))
		return RP_ROLE_WORKER;
	if (is_listed(workers_own, stem, name))
		return RP_ROLE_WORKERS_OWN;
	if (is_listed(irqs, stem, name))
		return RP_ROLE_EXCEPTION;
	if (!is_listed(page_faults, stem, name))
		return system_call_role(stem, name);
	*name = (struct rp_span){ "page fault", strlen("page fault") };
	return RP_ROLE_EXCEPTION;
}

enum rp_role rp_role_of(const struct rp_map *map, const struct rp_kernel_ranges *ranges,
			size_t symbol, struct rp_span *name)
{
	enum rp_role role;

	if (symbol >= map->count || map->symbols[symbol].at >= rp_map_text_size(map))
		return RP_ROLE_NONE;
	*name = (struct rp_span){ "irq", strlen("irq") };
	role = role_by_name(rp_name_stem(rp_map_name(map, symbol)), name);
	if (role != RP_ROLE_NONE)
		return role;
	if (rp_ranges_overlap(&ranges->of[RP_RANGE_SCHEDULER], map->symbols[symbol].at, 1))
		return RP_ROLE_PLUMBING;
	if (rp_ranges_overlap(&ranges->of[RP_RANGE_IRQ], map->symbols[symbol].at, 1))
		return RP_ROLE_EXCEPTION;
	return RP_ROLE_NONE;
}
