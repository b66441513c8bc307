// With AFTER, each method of Compared.Same has the same code, and allocates more because of another method.
// The tests compare the namespace Compared alone, so that the rest are mere callees, as in a dependency.
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Compared
{
    public static class Same
    {
        internal static object Own;

        public static void OwnFieldIsEmptied() { Called.Keep(Own ??= new object()); Edited.DropOwn(); }
        public static void CalleesFieldIsEmptied() { Called.PeekFirst(); Edited.DropFirst(); }
        public static void FieldIsNotPutBack() { var it = Called.PeekSecond(); Called.DropSecond(); Edited.PutBack(it); }
        public static void FieldIsPutBackOnlyIfEmpty() { var it = Called.PeekThird(); Called.DropThird(); Edited.Offer(it); }
        public static void FarCalleeFillsEmptiedField() { Between.Peek(); Called.DropFourth(); }
        public static void RefillAllocates() { Edited.PeekFifth(); Called.Fifth = null; }
        public static object NewObjectIsFilled() => new Page().Text();
        public static void LastTargetAllocates(Maker maker) => Called.Make(maker);
        public static void TargetAllocates() => Called.UseKept();
        public static void TargetIsAnother() => Called.UseSwapped();
        public static void TargetOfCalleeIsAnother(Picker picker) => Called.Pick(picker);
        public static object OwnTargetAllocates(Holder holder) => holder.Kept.Use();
        public static object OwnTargetIsAnother(Holder holder) => holder.Swapped.Use();
    }

    public sealed class Page
    {
        private object text;
#if AFTER
        [MethodImpl(NoInlining)] public object Text() => text ??= new char[2];
#else
        [MethodImpl(NoInlining)] public object Text() => text ??= Called.Keep(this);
#endif
    }

    public static class Between
    {
        [MethodImpl(NoInlining)] public static object Peek() => Edited.PeekFourth();
    }

    public static class Edited
    {
        private static object spare;
        internal static readonly ITool Tool =
#if AFTER
            new Costly();

        [MethodImpl(NoInlining)] public static void DropOwn() => Same.Own = null;
        [MethodImpl(NoInlining)] public static void DropFirst() => Called.First = null;
        [MethodImpl(NoInlining)] public static void PutBack(object it) => spare = it;
        [MethodImpl(NoInlining)] public static void Offer(object it) => Called.Third ??= it;
        [MethodImpl(NoInlining)] public static object Make() => new int[2];
        [MethodImpl(NoInlining)] public static object PeekFifth() => Called.Fifth ??= Called.Keep(new object());
        [MethodImpl(NoInlining)] public static object PeekFourth() => Called.Fourth ??= new object();
#else
            new Cheap();

        [MethodImpl(NoInlining)] public static void DropOwn() => spare = null;
        [MethodImpl(NoInlining)] public static void DropFirst() => spare = null;
        [MethodImpl(NoInlining)] public static void PutBack(object it) => Called.Second = it;
        [MethodImpl(NoInlining)] public static void Offer(object it) => Called.Third = it;
        [MethodImpl(NoInlining)] public static object Make() => spare;
        [MethodImpl(NoInlining)] public static object PeekFifth() => Called.Fifth ??= Called.Keep(spare);
        [MethodImpl(NoInlining)] public static object PeekFourth() => Called.Fourth;
#endif
        [MethodImpl(NoInlining)] public static object UseTool() => Tool.Use();
    }
}

public static class Called
{
    internal static object First, Second, Third, Fourth, Fifth;
    private static readonly ITool kept = new Changing();
#if AFTER
    private static readonly ITool swapped = new Costly();
#else
    private static readonly ITool swapped = new Cheap();
#endif

    [MethodImpl(NoInlining)] public static object Keep(object it) => it;
    [MethodImpl(NoInlining)] public static object PeekFirst() => First ??= new object();
    [MethodImpl(NoInlining)] public static object PeekSecond() => Second ??= new object();
    [MethodImpl(NoInlining)] public static object PeekThird() => Third ??= new object();
    [MethodImpl(NoInlining)] public static void DropSecond() => Second = null;
    [MethodImpl(NoInlining)] public static void DropThird() => Third = null;
    [MethodImpl(NoInlining)] public static void DropFourth() => Fourth = null;
    [MethodImpl(NoInlining)] public static object Make(Maker maker) => maker.Make();
    [MethodImpl(NoInlining)] public static object Pick(Picker picker) => picker.Pick();
    [MethodImpl(NoInlining)] public static object UseKept() => kept.Use();
    [MethodImpl(NoInlining)] public static object UseSwapped() => swapped.Use();
}

public class Holder
{
    public readonly ITool Kept = new Changing();
#if AFTER
    public readonly ITool Swapped = new Costly();
#else
    public readonly ITool Swapped = new Cheap();
#endif
}

public abstract class Maker { public abstract object Make(); }
public class DirectMaker : Maker { public override object Make() => new long[2]; }
public class IndirectMaker : Maker { public override object Make() => Compared.Edited.Make(); }

public abstract class Picker { public abstract object Pick(); }
public class DirectPicker : Picker { public override object Pick() => new short[2]; }
public class IndirectPicker : Picker { public override object Pick() => Compared.Edited.UseTool(); }

public interface ITool { object Use(); }
public class Cheap : ITool { public object Use() => this; }
public class Costly : ITool { public object Use() => new byte[2]; }
#if AFTER
public class Changing : ITool { public object Use() => new char[2]; }
#else
public class Changing : ITool { public object Use() => this; }
#endif
