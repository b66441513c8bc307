# How .NET 8 differs from .NET 9.
extends "net9.spec"
version 8 "4bceb905-d550-4a5d-b1eb-276fff68d183"

enum instruction_set u32 (
    X86BASE = 1, SSE, SSE2, SSE3, SSSE3, SSE41, SSE42, AVX, AVX2, AES, BMI1, BMI2, FMA, LZCNT, PCLMULQDQ, POPCNT,
    AVX512 = 23)
list foreseen_instruction_sets of instruction_set (SSE41, SSE42, AVX, AVX2, BMI1, BMI2, AVX512)
enum compilers u32 (NAME_ASSEMBLIES = 0)
enum jit_type u32 (
    UNDEF "<UNDEF>", VOID "void", BOOL "bool", CHAR "ushort", SBYTE "byte", BYTE "ubyte", SHORT "short",
    USHORT "ushort", INT "int", UINT "uint", LONG "long", ULONG "ulong", NATIVE_INT "long", NATIVE_UINT "ulong",
    FLOAT "float", DOUBLE "double", STRING "ref", POINTER "ulong", BY_REF "byref", VALUE_CLASS "struct", CLASS "ref",
    TYPED_BY_REF "struct", VARIABLE "ref")
enum helper u32 (
    UNDEF, DIV, MOD, UDIV, UMOD, LLSH, LRSH, LRSZ, LMUL, LMUL_OVF, ULMUL_OVF, LDIV, LMOD, ULDIV, ULMOD, LNG2DBL,
    ULNG2DBL, DBL2INT, DBL2INT_OVF, DBL2LNG, DBL2LNG_OVF, DBL2UINT, DBL2UINT_OVF, DBL2ULNG, DBL2ULNG_OVF, FLTREM,
    DBLREM, FLTROUND, DBLROUND, NEWFAST, NEWFAST_MAYBEFROZEN, NEWSFAST, NEWSFAST_FINALIZE, NEWSFAST_ALIGN8,
    NEWSFAST_ALIGN8_VC, NEWSFAST_ALIGN8_FINALIZE, NEW_MDARR, NEW_MDARR_RARE, NEWARR_1_DIRECT, NEWARR_1_MAYBEFROZEN,
    NEWARR_1_OBJ, NEWARR_1_VC, NEWARR_1_ALIGN8, STRCNS, INITCLASS, INITINSTCLASS, ISINSTANCEOFINTERFACE,
    ISINSTANCEOFARRAY, ISINSTANCEOFCLASS, ISINSTANCEOFANY, CHKCASTINTERFACE, CHKCASTARRAY, CHKCASTCLASS, CHKCASTANY,
    CHKCASTCLASS_SPECIAL, ISINSTANCEOF_EXCEPTION, BOX, BOX_NULLABLE, UNBOX, UNBOX_NULLABLE, GETREFANY, ARRADDR_ST,
    LDELEMA_REF, THROW, RETHROW, USER_BREAKPOINT, RNGCHKFAIL, OVERFLOW, THROWDIVZERO, THROWNULLREF, VERIFICATION,
    FAIL_FAST, METHOD_ACCESS_EXCEPTION, FIELD_ACCESS_EXCEPTION, CLASS_ACCESS_EXCEPTION, ENDCATCH, MON_ENTER, MON_EXIT,
    MON_ENTER_STATIC, MON_EXIT_STATIC, GETCLASSFROMMETHODPARAM, GETSYNCFROMCLASSHANDLE, STOP_FOR_GC, POLL_GC, STRESS_GC,
    CHECK_OBJ, ASSIGN_REF, CHECKED_ASSIGN_REF, ASSIGN_REF_ENSURE_NONHEAP, ASSIGN_BYREF, ASSIGN_STRUCT, GETFIELD8,
    SETFIELD8, GETFIELD16, SETFIELD16, GETFIELD32, SETFIELD32, GETFIELD64, SETFIELD64, GETFIELDOBJ, SETFIELDOBJ,
    GETFIELDSTRUCT, SETFIELDSTRUCT, GETFIELDFLOAT, SETFIELDFLOAT, GETFIELDDOUBLE, SETFIELDDOUBLE, GETFIELDADDR,
    GETSTATICFIELDADDR, GETSTATICFIELDADDR_TLS, GETGENERICS_GCSTATIC_BASE, GETGENERICS_NONGCSTATIC_BASE,
    GETSHARED_GCSTATIC_BASE, GETSHARED_NONGCSTATIC_BASE, GETSHARED_GCSTATIC_BASE_NOCTOR,
    GETSHARED_NONGCSTATIC_BASE_NOCTOR, GETSHARED_GCSTATIC_BASE_DYNAMICCLASS, GETSHARED_NONGCSTATIC_BASE_DYNAMICCLASS,
    CLASSINIT_SHARED_DYNAMICCLASS, GETGENERICS_GCTHREADSTATIC_BASE, GETGENERICS_NONGCTHREADSTATIC_BASE,
    GETSHARED_GCTHREADSTATIC_BASE, GETSHARED_NONGCTHREADSTATIC_BASE, GETSHARED_GCTHREADSTATIC_BASE_NOCTOR,
    GETSHARED_NONGCTHREADSTATIC_BASE_NOCTOR, GETSHARED_GCTHREADSTATIC_BASE_DYNAMICCLASS,
    GETSHARED_NONGCTHREADSTATIC_BASE_DYNAMICCLASS, GETSHARED_GCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED,
    GETSHARED_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED, DBG_IS_JUST_MY_CODE, PROF_FCN_ENTER, PROF_FCN_LEAVE,
    PROF_FCN_TAILCALL, BBT_FCN_ENTER, PINVOKE_CALLI, TAILCALL, GETCURRENTMANAGEDTHREADID, INIT_PINVOKE_FRAME, MEMSET,
    MEMCPY, RUNTIMEHANDLE_METHOD, RUNTIMEHANDLE_METHOD_LOG, RUNTIMEHANDLE_CLASS, RUNTIMEHANDLE_CLASS_LOG,
    TYPEHANDLE_TO_RUNTIMETYPE, TYPEHANDLE_TO_RUNTIMETYPE_MAYBENULL, METHODDESC_TO_STUBRUNTIMEMETHOD,
    FIELDDESC_TO_STUBRUNTIMEFIELD, TYPEHANDLE_TO_RUNTIMETYPEHANDLE, TYPEHANDLE_TO_RUNTIMETYPEHANDLE_MAYBENULL,
    VIRTUAL_FUNC_PTR, READYTORUN_NEW, READYTORUN_NEWARR_1, READYTORUN_ISINSTANCEOF, READYTORUN_CHKCAST,
    READYTORUN_GCSTATIC_BASE, READYTORUN_NONGCSTATIC_BASE, READYTORUN_THREADSTATIC_BASE,
    READYTORUN_NONGCTHREADSTATIC_BASE, READYTORUN_VIRTUAL_FUNC_PTR, READYTORUN_GENERIC_HANDLE, READYTORUN_DELEGATE_CTOR,
    READYTORUN_GENERIC_STATIC_BASE, EE_PERSONALITY_ROUTINE, EE_PERSONALITY_ROUTINE_FILTER_FUNCLET, ASSIGN_REF_EAX,
    ASSIGN_REF_EBX, ASSIGN_REF_ECX, ASSIGN_REF_ESI, ASSIGN_REF_EDI, ASSIGN_REF_EBP, CHECKED_ASSIGN_REF_EAX,
    CHECKED_ASSIGN_REF_EBX, CHECKED_ASSIGN_REF_ECX, CHECKED_ASSIGN_REF_ESI, CHECKED_ASSIGN_REF_EDI,
    CHECKED_ASSIGN_REF_EBP, LOOP_CLONE_CHOICE_ADDR, DEBUG_LOG_LOOP_CLONING, THROW_ARGUMENTEXCEPTION,
    THROW_ARGUMENTOUTOFRANGEEXCEPTION, THROW_NOT_IMPLEMENTED, THROW_PLATFORM_NOT_SUPPORTED, THROW_TYPE_NOT_SUPPORTED,
    THROW_AMBIGUOUS_RESOLUTION_EXCEPTION, THROW_ENTRYPOINT_NOT_FOUND_EXCEPTION, JIT_PINVOKE_BEGIN, JIT_PINVOKE_END,
    JIT_REVERSE_PINVOKE_ENTER, JIT_REVERSE_PINVOKE_ENTER_TRACK_TRANSITIONS, JIT_REVERSE_PINVOKE_EXIT,
    JIT_REVERSE_PINVOKE_EXIT_TRACK_TRANSITIONS, GVMLOOKUP_FOR_SLOT, STACK_PROBE, PATCHPOINT,
    PARTIAL_COMPILATION_PATCHPOINT, CLASSPROFILE32, CLASSPROFILE64, DELEGATEPROFILE32, DELEGATEPROFILE64,
    VTABLEPROFILE32, VTABLEPROFILE64, COUNTPROFILE32, COUNTPROFILE64, VALIDATE_INDIRECT_CALL, DISPATCH_INDIRECT_CALL)
list common_helpers of helper (
    ARRADDR_ST, RNGCHKFAIL, OVERFLOW, THROWDIVZERO, ASSIGN_REF, CHECKED_ASSIGN_REF, ASSIGN_BYREF, MEMSET, MEMCPY)
list last_general_helper of helper (CLASSINIT_SHARED_DYNAMICCLASS)

struct ee_info 88/72 (
    u32 frame_size, u32 frame_gs_cookie, u32 frame_vtable, u32 frame_link, u32 frame_call_site_sp,
    u32 frame_callee_saved_fp, u32 frame_call_target, u32 frame_return_address, u32 frame_sp_after_prolog as none,
    u32 thread_frame, u32 thread_gc_state, u32 delegate_instance, u32 delegate_first_target, u32 wrapper_delegate_cell,
    u32 reverse_pinvoke_frame_size, u64 page_size as u32, u64 max_unchecked_null_offset as u32, bits abi, target_os os)

remove getClassAssemblyName, getClassStaticDynamicInfo, getClassThreadStaticDynamicInfo, getFpStructLowering,
    getSwiftLowering, getThreadLocalStaticInfo_NativeAOT, getTypeDefinition, getTypeForBoxOnStack, isExactType,
    isGenericType, isNullableType, notifyMethodInfoUsage, reportMetadata

# These three packets are numbered one lower.
custom getObjectContent(object object, out u8 buffer, i32 size, i32 offset) -> bool packet 210 16/8
    value (result, memory content)
custom getTypeLayout(class cls, out type_layout_node nodes, inout size count) -> type_layout packet 211 8/12
    key (cls) value (result, array type_layout_node nodes, u32 count)
query haveSameMethodDefinition(method first, method second) -> bool packet 212 16/4

# These four are not told the caller.
query expandRawHandleIntrinsic(in resolved_token token as token_question, out generic_handle_result handle)
    packet 201 24/96
query getReadyToRunHelper(in resolved_token token, in lookup_kind kind optional, helper helper, out const_lookup lookup)
    -> bool as u8 packet 150 78/13
query getReadyToRunDelegateCtorHelper(in resolved_token target, token constraint, class delegate_type,
                                      out lookup lookup) packet 157 76/84
query embedGenericHandle(in resolved_token token, bool embed_parent, out generic_handle_result handle) packet 18 68/96

# Upstream has no packet for this one.
query mapMethodDeclToMethodImpl(method method) -> method packet 257 8/8
query canInlineTypeCheck(class cls, u32 source) -> u32 packet 173 12/4
query getClassModule(class cls) -> module packet 189 8/8
query getModuleAssembly(module module) -> address packet 190 8/8
query getAssemblyName(address assembly) -> string packet 191 8/4
query getClassModuleIdForStatics(class cls, out module module, out address indirection) -> address packet 44 8/24
query getClassDomainID(class cls, out address indirection) -> u32 packet 42 8/12
query getThreadLocalStaticBlocksInfo(out thread_static_blocks info, bool is_gc) packet 208 4/52
query getEEInfo(out ee_info info) packet 50 4/72
query getMethodNameFromMetadata(method method, out string class_name, out string name_space, out string enclosing_name)
    -> string packet 161 20/16 key (method, asked class_name, asked name_space, asked enclosing_name)
    value (result, class_name, name_space, enclosing_name)
query getLoongArch64PassStructInRegisterFlags(class cls) -> bits packet 194 8/4
query getRISCV64PassStructInRegisterFlags(class cls) -> bits packet 209 8/4
custom getPgoInstrumentationResults(method method, out pointer schema, out u32 count, out pointer data,
                                    out profile_source source) -> i32 packet 187 8/24
    value (count, array pgo_schema_entry schema, memory data, u32 data_size, result, source)
