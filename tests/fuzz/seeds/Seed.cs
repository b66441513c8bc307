// Seed.dll is this built with -debug:embedded -embed, and Seed.pdb with -debug:portable -embed.
using System.Collections.Generic;

public static class Seed
{
    public enum Size : short { Small, Large }

    public static IEnumerable<T> Repeat<T>(T item, Size size)
    {
        for (int i = 0; i <= (int)size; i++)
#line 70000
            yield return item;
#line default
    }
}
